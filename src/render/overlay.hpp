#pragma once

#include "render/device_scene.hpp"
#include "render/tuning.hpp"
#include "render/view.hpp"

namespace kerf {

/// Those of the maps, in sRGB: for what passes, and then from the worst. See `map_color` in kernels/overlay.cl.
inline const std::vector<glm::u8vec4> kMapColors{
    {226, 229, 234, 255}, {232, 36, 52, 255}, {255, 166, 40, 255}, {246, 226, 96, 255}, {120, 190, 236, 255}};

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
