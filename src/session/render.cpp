#include "kerf/render.hpp"

#include <algorithm>

#include "compile/defaults.hpp"
#include "render/still.hpp"

namespace kerf {

Picture render(const Scene& scene, const RenderOptions& options) {
  Scene stage = with_defaults(scene, 1.0 * options.size.width / std::max(options.size.height, 1), options.stop);
  const View view = view_of(stage, options);
  if (options.section) apply_section(stage, section_plane(*options.section, stage, view.camera));
  if (options.on_warning)
    std::for_each(stage.warnings.begin() + std::ssize(scene.warnings), stage.warnings.end(), options.on_warning);
  const auto devices = open_devices(options.device.choice);
  for (const auto& device : devices) {
    if (options.on_warning) std::ranges::for_each(driver_warnings(device.info()), options.on_warning);
  }
  Renderer renderer(devices, compile_scene(stage, nullptr, options.stop), options.device);
  return render_still(renderer, view, options);
}

}  // namespace kerf
