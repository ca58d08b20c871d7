#pragma once

#include <atomic>
#include <future>

#include "render/view.hpp"
#include "session/scene_builder.hpp"

namespace kerf::viewer {

/// Renders a picture to a file in the background. Destroying it cancels that, and no file is written.
class ExportJob {
 public:
  ExportJob(std::shared_ptr<const BuiltScene> built, const View& view, RenderOptions options,
            std::filesystem::path file);
  ~ExportJob() { cancel(); }
  ExportJob(const ExportJob&) = delete;
  ExportJob& operator=(const ExportJob&) = delete;

  void cancel() { stop_.request_stop(); }
  [[nodiscard]] bool is_cancelled() const { return stop_.stop_requested(); }
  [[nodiscard]] float progress() const { return progress_; }
  [[nodiscard]] bool is_over() const { return written_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  /// The file. Throws if it was not written.
  std::filesystem::path finish() { return written_.get(); }

 private:
  std::stop_source stop_;
  std::atomic<float> progress_ = 0;
  std::future<std::filesystem::path> written_;
};

}  // namespace kerf::viewer
