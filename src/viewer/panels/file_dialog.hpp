#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace kerf::viewer {

/// A folder's files, and a line to type a path on.
class FileDialog {
 public:
  struct Request {
    std::string title;
    std::filesystem::path start;  ///< A file, or a folder with a slash at its end.
    std::function<bool(const std::filesystem::path&)> filter;
    /// An exception from this is shown in the dialog, which stays open.
    std::function<void(const std::filesystem::path&)> use;
    const char* extension = nullptr;  ///< The default extension. Null for a file that is to be read.
    std::function<void()> draw_more;
    /// Throws for a file that must not be replaced, before the user is asked about that.
    std::function<void(const std::filesystem::path&)> protect;
  };

  explicit FileDialog(Request request);

  /// Draws into the current ImGui window. Returns whether the dialog has finished.
  bool draw();

 private:
  void type(const std::filesystem::path& path);
  void list_folder();
  bool draw_entries();
  bool accept();
  [[nodiscard]] std::filesystem::path typed() const;

  Request request_;
  std::array<char, 4096> text_{};
  std::filesystem::path folder_;
  std::vector<std::string> entries_;  ///< A folder's name ends with a slash.
  std::filesystem::path may_replace_;
  std::string message_;
  bool takes_focus_ = true;
};

}  // namespace kerf::viewer
