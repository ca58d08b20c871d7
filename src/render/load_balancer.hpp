#pragma once

#include <cstddef>
#include <vector>

namespace kerf {

/// Rows of tiles, from `first` up to `end`.
struct RowRange {
  int first = 0;
  int end = 0;
  bool operator==(const RowRange&) const = default;

  [[nodiscard]] int rows() const { return end - first; }
};

/// What one device did for a frame.
struct DeviceLoad {
  double fraction = 0;      ///< From 0 to 1.
  double milliseconds = 0;  ///< Tracing, plus the copies for a secondary device.
};

/// Shares out a picture's rows so that all devices finish together. The first device is the primary one.
///
/// A secondary device starts with one row, and grows by its measured speed. One that keeps the leader waiting shrinks,
/// to nothing if need be, and may not grow again until that wait has become a hundredth of the time gone by.
class LoadBalancer {
 public:
  explicit LoadBalancer(size_t devices) : secondaries_(devices - 1) {}

  /// One for each device. The primary device's is never empty.
  std::vector<RowRange> bands(int rows);

  /// Updates the split from each device's time for its band.
  void record(const std::vector<double>& milliseconds);

 private:
  struct Secondary {
    int rows = 1;
    int cooldown_frames = 0;
  };

  std::vector<Secondary> secondaries_;
  int rows_ = 0;
  int primary_rows_ = 0;
  bool is_warm_ = false;
};

}  // namespace kerf
