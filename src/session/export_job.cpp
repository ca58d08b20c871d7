#include "session/export_job.hpp"

#include "render/still.hpp"

namespace kerf::viewer {

ExportJob::ExportJob(std::shared_ptr<const LoadedScene> loaded, const View& view, RenderOptions options,
                     std::filesystem::path file) {
  options.stop = stop_.get_token();
  options.on_progress = [this](int done, int total) {
    progress_ = static_cast<float>(done) / static_cast<float>(total);
  };
  written_ = std::async(std::launch::async,
                        [loaded = std::move(loaded), view, options = std::move(options), file = std::move(file)] {
                          Renderer renderer(open_devices(options.device.choice), loaded->flat, options.device);
                          save_picture(still_of(renderer, view, options), file);
                          return file;
                        });
}

}  // namespace kerf::viewer
