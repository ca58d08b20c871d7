#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace kerf::viewer {

/// The usual places, a folder's files, a line to type a path on, and a choice of their kind.
class FileDialog {
 public:
  struct FileKind {
    std::string name;
    std::vector<std::string> extensions;  ///< The first is for a file that is written.
  };
  struct Request {
    std::string title;
    std::filesystem::path start;  ///< A file, or a folder with a slash at its end.
    std::vector<FileKind> kinds;
    /// An exception from this is shown in the dialog, which stays open.
    std::function<void(const std::filesystem::path&)> use;
    std::function<void()> draw_more;
    /// For a file that is to be written. It throws for one that must not be replaced, before the user is asked.
    std::function<void(const std::filesystem::path&)> protect;
  };

  explicit FileDialog(Request request);

  /// Draws into the current ImGui window. Returns whether the dialog has finished.
  bool draw();

 private:
  [[nodiscard]] bool writes() const { return request_.protect != nullptr; }
  void type(const std::filesystem::path& path);
  void enter_folder(const std::filesystem::path& folder);
  void list_folder();
  void draw_places(float width, float height);
  bool draw_entries(float width, float height);
  void draw_kinds();
  bool accept();
  [[nodiscard]] std::filesystem::path typed() const;

  Request request_;
  std::vector<std::pair<std::string, std::filesystem::path>> places_;
  size_t kind_ = 0;
  std::array<char, 4096> text_{};
  std::filesystem::path folder_;
  std::vector<std::string> entries_;  ///< A folder's name ends with a slash. Empty: it is to be listed.
  std::filesystem::path may_replace_;
  std::string message_;
  bool takes_focus_ = true;
};

}  // namespace kerf::viewer
