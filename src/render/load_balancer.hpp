#pragma once

#include <cstddef>
#include <vector>

namespace kerf {

/// Rows of tiles, from `first` up to `end`.
struct Band {
  int first = 0;
  int end = 0;
  bool operator==(const Band&) const = default;

  [[nodiscard]] int rows() const { return end - first; }
};

/// What one device did for a frame.
struct Share {
  double of_picture = 0;    ///< From 0 to 1.
  double milliseconds = 0;  ///< Tracing, and for a helper the copies too.
};

/// Shares out a picture's rows so that all devices finish together. The first device leads, and the others help.
///
/// A helper starts with one row, and grows by its measured speed. One that keeps the leader waiting shrinks, to nothing
/// if need be, and may not grow again until that wait has become a hundredth of the time gone by.
class Split {
 public:
  explicit Split(size_t devices) : helpers_(devices - 1) {}

  /// One for each device. The leader's is never empty.
  std::vector<Band> bands(int rows);

  /// What each device took for its band.
  void record(const std::vector<double>& milliseconds);

 private:
  struct Helper {
    int rows = 1;
    int frames_of_rest = 0;
  };

  std::vector<Helper> helpers_;
  int rows_ = 0;
  int leaders_rows_ = 0;
  bool is_warm_ = false;
};

}  // namespace kerf
