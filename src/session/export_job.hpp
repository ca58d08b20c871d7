#pragma once

#include <atomic>
#include <future>

#include "scad_geometry/model.hpp"
#include "session/render_thread.hpp"

namespace kerf {

/// Writes a file in the background. Destroying it cancels that, and no file is written.
class ExportJob {
 public:
  /// A picture.
  ExportJob(const FrameRequest& request, std::filesystem::path file);
  /// An OpenSCAD model, as `scad::export_model` writes it.
  ExportJob(scad::ExportRequest model, std::filesystem::path file);
  ~ExportJob() { cancel(); }
  ExportJob(const ExportJob&) = delete;
  ExportJob& operator=(const ExportJob&) = delete;

  void cancel() { stop_.request_stop(); }
  [[nodiscard]] bool is_cancelled() const { return stop_.stop_requested(); }
  /// From 0 to 1. Only a picture has any.
  [[nodiscard]] std::optional<float> progress() const {
    return progress_ < 0 ? std::nullopt : std::optional<float>(progress_);
  }
  [[nodiscard]] bool is_over() const { return written_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  /// The file. Throws if it was not written.
  std::filesystem::path finish() { return written_.get(); }

 private:
  std::stop_source stop_;
  std::atomic<float> progress_ = 0;
  std::future<std::filesystem::path> written_;
};

}  // namespace kerf
