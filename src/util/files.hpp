#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "util/signals.hpp"

namespace kerf {

/// Throws unless `file` is a regular file that can be read.
void require_readable(const std::filesystem::path& file);

/// Throws unless `write_file` could create `file`. For failing before long work rather than after it.
void require_writable(const std::filesystem::path& file);

/// A file of more than `limit` bytes is refused unread.
std::string read_file(const std::filesystem::path& file, size_t limit = std::string::npos);

/// Replaces `file` atomically: a failed write leaves the old contents. Permissions are kept.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Creates a folder and its parents, unless it exists.
void create_folder(const std::filesystem::path& folder);

/// A new, private folder that is removed with all that is in it, on a signal too.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~TemporaryFolder() { remove(); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void remove() const noexcept;

  std::filesystem::path path_;
  SignalCleanup on_signal_;
};

/// The items of a list such as PATH, which may be null.
std::vector<std::filesystem::path> split_paths(const char* list, char separator);

/// In lower case, with the dot.
std::string extension_of(const std::filesystem::path& file);

template <class T>
std::string_view bytes_of(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

}  // namespace kerf
