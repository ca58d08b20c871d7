#include "session/export_job.hpp"

#include "render/still.hpp"

namespace kerf::viewer {

ExportJob::ExportJob(std::shared_ptr<const BuiltScene> built, const View& view, RenderOptions options,
                     std::filesystem::path file) {
  options.stop = stop_.get_token();
  options.on_progress = [this](int done, int total) {
    progress_ = static_cast<float>(done) / static_cast<float>(total);
  };
  written_ = std::async(std::launch::async,
                        [built = std::move(built), view, options = std::move(options), file = std::move(file)] {
                          Renderer renderer(open_devices(options.device.choice), built->compiled, options.device);
                          save_picture(render_still(renderer, view, options), file);
                          return file;
                        });
}

}  // namespace kerf::viewer
