#pragma once

#include <atomic>
#include <future>

#include "exporting/export.hpp"
#include "session/render_thread.hpp"

namespace kerf {

/// Writes a file in the background. Destroying it cancels that, and no file is written.
class ExportJob {
 public:
  /// A picture.
  ExportJob(const FrameRequest& request, std::filesystem::path file);
  /// A solid, as `export_files` writes it.
  ExportJob(ExportRequest request, std::filesystem::path file);
  ~ExportJob() { cancel(); }
  ExportJob(const ExportJob&) = delete;
  ExportJob& operator=(const ExportJob&) = delete;

  void cancel() { stop_.request_stop(); }
  [[nodiscard]] bool is_picture() const { return is_picture_; }
  /// From 0 to 1.
  [[nodiscard]] float progress() const { return progress_; }
  /// The warnings and echoes, once it is over.
  [[nodiscard]] const Messages& messages() const { return messages_; }
  [[nodiscard]] bool is_over() const { return written_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  /// The file. Throws if it was not written.
  std::filesystem::path finish() { return written_.get(); }

 private:
  bool is_picture_ = true;
  Messages messages_;
  std::stop_source stop_;
  std::atomic<float> progress_ = 0;
  std::future<std::filesystem::path> written_;
};

}  // namespace kerf
