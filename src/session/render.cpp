#include "kerf/render.hpp"

#include <algorithm>

#include "compile/defaults.hpp"
#include "render/still.hpp"

namespace kerf {

Picture render(const Scene& scene, const RenderOptions& options) {
  Scene stage = staged(scene, 1.0 * options.size.width / std::max(options.size.height, 1), options.stop);
  const View view = view_of(stage, options);
  if (options.section) cut_open(stage, cut_of(*options.section, stage, view.camera));
  if (options.on_warning)
    std::for_each(stage.warnings.begin() + std::ssize(scene.warnings), stage.warnings.end(), options.on_warning);
  const auto devices = open_devices(options.device.choice);
  for (const auto& device : devices) {
    if (options.on_warning) std::ranges::for_each(driver_warnings(device.info()), options.on_warning);
  }
  Renderer renderer(devices, flatten(stage, nullptr, options.stop), options.device);
  return still_of(renderer, view, options);
}

}  // namespace kerf
