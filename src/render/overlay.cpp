#include "render/overlay.hpp"

#include "device/cost_estimate.hpp"

namespace kerf {

OverlayPainter::OverlayPainter(Device device, Program program, Features features)
    : device_(std::move(device)), features_(picking_features(features)), program_(std::move(program)) {}

void OverlayPainter::run(const View& view, const DeviceScene& scene, Queue& queue, const Events& after) {
  constexpr LocalSize kOverlayGroup{8, 8};
  constexpr gpu::uint kUntimedRows = 64;
  gpu::OverlayParams params{.camera = device_camera(view, scene.origin()),
                            .width = static_cast<gpu::uint>(view.size.width),
                            .height = static_cast<gpu::uint>(view.size.height),
                            .first_map_material = view.map ? scene.first_map_material() : NO_INDEX};
  if (const auto& bed = view.bed) {
    params.bed = {bed->low - glm::dvec2(scene.origin()), bed->high - bed->low};
    params.bed_height = static_cast<float>(bed->height - scene.origin().z);
    params.grid_spacing = static_cast<float>(bed->spacing);
  }
  if (const size_t count = size_t{params.width} * params.height; count > paint_.size()) {
    surfaces_ = {device_, count};
    paint_ = {device_, count};
  }
  const auto geometry = scene.geometry(std::numeric_limits<double>::lowest());
  const auto in_bands = [&](const std::function<const Kernel&()>& bind) {
    CostEstimate cost;
    for (params.first_row = 0; params.first_row < params.height; params.first_row = params.end_row) {
      // The first rows are often empty, and so say little of the next.
      const auto rows =
          cost.count_within(kLaunchMilliseconds, kUntimedRows, std::max(3 * params.first_row, kUntimedRows));
      params.end_row = std::min(params.first_row + rows, params.height);
      const Kernel& kernel = bind();
      const Grid grid{params.width, params.end_row - params.first_row};
      cost.record(rows, queue.run(kernel, grid, kernel.fitted(kOverlayGroup), after).milliseconds());
    }
  };
  in_bands([&]() -> const Kernel& { return find_surfaces_.with(geometry, params, map_colors_, surfaces_, paint_); });
  if (view.edges) in_bands([&]() -> const Kernel& { return paint_edges_.with(geometry, params, surfaces_, paint_); });
}

}  // namespace kerf
