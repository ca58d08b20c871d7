#pragma once

#include <SDL.h>

#include <utility>

#include "session/export_job.hpp"
#include "session/workspace.hpp"
#include "viewer/context.hpp"
#include "viewer/panels/file_dialog.hpp"

namespace kerf::viewer {

/// Opening, saving, exporting and closing, with the dialogs that they need. Unsaved changes are never discarded without
/// asking.
class FileActions {
 public:
  FileActions(Workspace& workspace, SessionSettings& settings) : workspace_(workspace), settings_(settings) {}

  void ask_to_open();
  /// `answer` must outlive the dialog.
  void ask_for_model(const std::string& title, std::filesystem::path& answer);
  /// A scene or model; or an image, which becomes the environment.
  void open(const std::filesystem::path& file);
  void save(const std::function<void()>& then = {});
  void save_as(const std::function<void()>& then = {});
  void ask_to_render();
  void ask_to_export();
  void ask_for_screenshot();
  void close();

  /// While a dialog is open, it gets the keys.
  [[nodiscard]] bool is_asking() const { return dialog_ || after_question_; }
  void apply_key(SDL_Keycode key);

  [[nodiscard]] bool is_rendering() const { return job_.has_value(); }
  void cancel_render() { job_->cancel(); }

  [[nodiscard]] bool may_close() const { return may_close_; }
  /// The path for the next screenshot.
  std::optional<std::filesystem::path> take_screenshot_file() { return std::exchange(screenshot_, std::nullopt); }

  void draw(const Layout& layout);

 private:
  void once_saved(const std::function<void()>& then);
  void ask_for_input(const std::string& title, std::vector<FileDialog::FileKind> kinds,
                     const std::function<void(const std::filesystem::path&)>& use);
  /// A dialog for a file that is to be written. It refuses any that the scene reads.
  void ask_for_output(FileDialog::Request request);
  void save_to(const std::filesystem::path& file);
  /// The open file's name with that ending. It is never one that the scene reads.
  [[nodiscard]] std::filesystem::path suggestion(const std::string& ending) const;
  void draw_render_options();
  void draw_question();
  void draw_progress(const Layout& layout);

  Workspace& workspace_;
  SessionSettings& settings_;
  std::shared_ptr<FileDialog> dialog_;
  std::function<void()> after_question_;
  std::optional<ExportJob> job_;
  RenderOptions render_{.size = {0, 0}};   ///< As last asked for.
  std::string export_extension_ = ".stl";  ///< As last chosen.
  std::optional<std::filesystem::path> screenshot_;
  bool may_close_ = false;
};

}  // namespace kerf::viewer
