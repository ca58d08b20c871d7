#include "session/export_job.hpp"

#include "render/still.hpp"
#include "util/fail.hpp"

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
        save_picture(
            run_cancellable(file.string(), options.stop, [&] { return render_still(renderer, request.view, options); }),
            file);
        return file;
      })) {}

ExportJob::ExportJob(ExportRequest request, std::filesystem::path file)
    : is_picture_(false),
      written_(std::async(std::launch::async, [this, request = std::move(request), file = std::move(file)]() mutable {
        request.options.stop = stop_.get_token();
        request.on_progress = [this](double done) { progress_ = static_cast<float>(done); };
        request.on_message = [this](const Message& message) { messages_.push_back(message); };
        export_files(request, {file});
        return file;
      })) {}

}  // namespace kerf
