#pragma once

#include <deque>

#include "viewer/viewer.hpp"

namespace kerf::viewer {

/// The costs of the latest frames, oldest first.
class History {
 public:
  static constexpr size_t kLength = 240;

  void add(const FrameTimes& times);
  /// Field by field, over at most that many of the latest frames.
  [[nodiscard]] FrameTimes medians(size_t latest = kLength) const;
  [[nodiscard]] const std::deque<FrameTimes>& frames() const { return frames_; }

 private:
  std::deque<FrameTimes> frames_;
};

}  // namespace kerf::viewer
