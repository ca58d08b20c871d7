#include "util/files.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

#include "util/fail.hpp"
#include "util/os.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail_to(std::string_view verb, const fs::path& file, int code) {
  fail("{}: cannot {}: {}", file.string(), verb, std::generic_category().message(code));
}

/// Returns 0 or an `errno`.
int write_bytes(const fs::path& file, std::string_view bytes) {
  errno = 0;
  std::ofstream stream(file, std::ios::binary);
  stream.write(bytes.data(), std::ssize(bytes));
  stream.close();
  if (stream) return 0;
  return errno != 0 ? errno : EIO;
}

fs::path temporary_beside(const fs::path& file) {
  return file.parent_path() / fmt::format(".kerf-{:08x}.part", std::random_device{}());
}

}  // namespace

void require_readable(const fs::path& file) {
  if (const int code = os::check_access(file, os::Access::read).value()) fail_to("read", file, code);
  if (!fs::is_regular_file(file)) fail("{}: cannot read: not a regular file", file.string());
}

void require_writable(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) fail_to("write", file, EISDIR);
  if (const int code = os::check_access(file, os::Access::write).value(); code != 0 && code != ENOENT)
    fail_to("write", file, code);
  if (os::is_stream(file)) return;
  const auto deferred = defer_signals();
  const auto temporary = temporary_beside(file);
  if (const int code = write_bytes(temporary, "")) fail_to("write", file, code);
  fs::remove(temporary, ignored);
}

std::string read_file(const fs::path& file, size_t limit) {
  require_readable(file);
  const auto size = fs::file_size(file);
  if (size > limit) fail("{}: the file has {} MiB; the limit is {} MiB", file.string(), size >> 20, limit >> 20);
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) fail_to("read", file, EIO);
  return bytes;
}

void write_file(const fs::path& file, std::string_view bytes) {
  if (os::is_stream(file)) {
    if (const int code = write_bytes(file, bytes)) fail_to("write", file, code);
    return;
  }
  const auto target = os::canonical(file);
  const auto deferred = defer_signals();
  const auto temporary = temporary_beside(target);
  std::error_code error(write_bytes(temporary, bytes), std::generic_category());
  if (!error) error = os::replace_file(target, temporary);
  if (const int code = error.value()) {
    fs::remove(temporary, error);
    fail_to("write", file, code);
  }
}

void create_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail_to("create", folder, error.value());
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) : on_signal_([this] { remove(); }) {
  const auto deferred = defer_signals();
  path_ = os::create_private_folder(parent);
}

void TemporaryFolder::remove() const noexcept {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<fs::path> split_paths(const char* list, char separator) {
  std::istringstream items(list != nullptr ? list : "");
  std::vector<fs::path> paths;
  for (std::string item; std::getline(items, item, separator);) {
    if (!item.empty()) paths.emplace_back(item);
  }
  return paths;
}

std::string extension_of(const fs::path& file) {
  auto extension = file.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace kerf
