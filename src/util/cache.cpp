#include "util/cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <mutex>
#include <tuple>
#include <vector>

#include "kerf/error.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/os.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

constexpr size_t kDigestSize = 16;
constexpr std::uintmax_t kDefaultLimitMib = 512;
/// What the smallest file takes on a disk.
constexpr std::uintmax_t kBlockBytes = 4096;

std::uintmax_t cache_limit() {
  const char* chosen = std::getenv("KERF_CACHE_MIB");
  auto mebibytes = kDefaultLimitMib;
  if (chosen != nullptr) std::from_chars(chosen, chosen + std::strlen(chosen), mebibytes);
  return std::min(mebibytes, std::uintmax_t{1} << 40) << 20;
}

/// Removes the least recently used entries until the rest fit, and returns the room that is left. Other processes may
/// be doing the same, so a file that is gone is no error.
std::uintmax_t trim_cache() {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::error_code ignored;
  for (fs::recursive_directory_iterator file(os::cache_folder(), ignored), end; file != end; file.increment(ignored)) {
    std::error_code unreadable;
    const auto bytes = file->file_size(unreadable);
    if (!unreadable && file->path().extension() == ".bin")
      entries.emplace_back(file->last_write_time(unreadable), std::max(bytes, kBlockBytes), *file);
  }
  std::ranges::sort(entries, std::greater());
  auto room = cache_limit();
  for (const auto& [used, bytes, file] : entries) {
    if (bytes <= room) {
      room -= bytes;
    } else {
      fs::remove(file, ignored);
    }
  }
  return room;
}

/// The folder is scanned at a process's first store, and again only once it has stored as much as there was room for.
void note_stored(std::uintmax_t bytes) {
  static std::mutex mutex;
  static std::uintmax_t room = 0;
  const std::scoped_lock lock(mutex);
  room = bytes <= room ? room - bytes : trim_cache();
}

}  // namespace

CacheEntry::CacheEntry(std::string_view kind, std::string_view key) {
  if (const auto folder = os::cache_folder(); !folder.empty()) file_ = folder / kind / (digest(key) + ".bin");
}

// An entry starts with the digest of its bytes: drivers crash on a damaged binary rather than refuse it.
std::string CacheEntry::load() const {
  try {
    const auto entry = read_file(file_);
    std::error_code ignored;
    fs::last_write_time(file_, fs::file_time_type::clock::now(), ignored);
    auto bytes = entry.substr(std::min(kDigestSize, entry.size()));
    return entry.starts_with(digest(bytes)) ? std::move(bytes) : "";
  } catch (const Error&) {
    return "";
  }
}

void CacheEntry::store(std::string_view bytes) const {
  if (file_.empty()) return;
  std::error_code ignored;
  fs::create_directories(file_.parent_path(), ignored);
  try {
    write_file(file_, digest(bytes).append(bytes));
  } catch (const Error&) {
    return;
  }
  note_stored(std::max<std::uintmax_t>(kDigestSize + bytes.size(), kBlockBytes));
}

}  // namespace kerf
