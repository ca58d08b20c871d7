#pragma once

#include "render/device_scene.hpp"
#include "render/tuning.hpp"
#include "render/view.hpp"

namespace kerf {

/// Those of a map, in sRGB: for what passes, for what fails, for a bridge, and for a section's cap.
inline const std::vector<glm::u8vec4> kMapColors{
    {226, 229, 234, 255}, {232, 36, 52, 255}, {120, 190, 236, 255}, {206, 184, 140, 255}};

/// Paints a view's edges and its map, for post-processing to lay over the picture.
class OverlayPainter {
 public:
  /// `program` is the `overlay_program` of these features.
  OverlayPainter(Device device, Program program, Features features);

  /// Whether its kernels can trace a scene with these.
  [[nodiscard]] bool supports(Features features) const { return (picking_features(features) & ~features_) == 0; }

  /// Waits until it is done.
  void run(const View& view, const DeviceScene& scene, Queue& queue, const Events& after);

  [[nodiscard]] const Buffer<glm::u8vec4>& paint() const { return paint_; }

 private:
  Device device_;
  Features features_;
  Program program_;
  Kernel find_surfaces_ = program_.kernel("find_surfaces");
  Kernel paint_edges_ = program_.kernel("paint_edges");
  Buffer<glm::u8vec4> map_colors_{device_, kMapColors};
  Buffer<gpu::VisibleSurface> surfaces_;
  Buffer<glm::u8vec4> paint_;
};

}  // namespace kerf
