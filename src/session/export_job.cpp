#include "session/export_job.hpp"

#include "render/still.hpp"

namespace kerf {

ExportJob::ExportJob(const FrameRequest& request, std::filesystem::path file)
    : written_(std::async(std::launch::async, [this, request, file = std::move(file)] {
        const auto note_progress = [this](int done, int total) {
          progress_ = static_cast<float>(done) / static_cast<float>(total);
        };
        Renderer renderer(open_devices(request.device.choice), request.scene->compiled, request.device);
        const RenderOptions options{.samples = request.batch.samples,
                                    .look = request.look,
                                    .on_progress = note_progress,
                                    .stop = stop_.get_token()};
        save_picture(render_still(renderer, request.view, options), file);
        return file;
      })) {}

ExportJob::ExportJob(scad::ExportRequest model, std::filesystem::path file)
    : progress_(-1),
      written_(std::async(std::launch::async, [this, model = std::move(model), file = std::move(file)]() mutable {
        model.options.stop = stop_.get_token();
        // The window's console has the messages already.
        scad::export_model(model, {file}, [](const std::string& /*message*/) {});
        return file;
      })) {}

}  // namespace kerf
