#pragma once

#include "render/renderer.hpp"

namespace kerf::viewer {

/// Decides how much work the next frame gets, from what the last ones cost.
class Pacing {
 public:
  void record(Size size, const FrameReport& report);

  /// The size at which a changing view still comes at a usable rate: the full size on a fast device.
  [[nodiscard]] Size size_in_motion(Size full) const;

  /// Whether frames are known to come at a usable rate at that size.
  [[nodiscard]] bool keeps_up(Size full) const { return milliseconds_per_pixel_ > 0 && size_in_motion(full) == full; }

  /// As many samples of a still view as fit into one refresh of the screen, and at least one.
  [[nodiscard]] int samples_at_rest(Size full) const;

 private:
  double milliseconds_per_pixel_ = 0;  ///< Zero before the first frame.
};

}  // namespace kerf::viewer
