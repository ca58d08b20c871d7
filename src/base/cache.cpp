#include "base/cache.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/user_folders.hpp"
#include "kerf/error.hpp"

namespace kerf {
namespace {

constexpr size_t kDigestSize = 16;

}  // namespace

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes)); }

CacheEntry::CacheEntry(std::string_view kind, std::string_view key) {
  if (const auto folder = cache_folder(); !folder.empty()) file_ = folder / kind / (digest(key) + ".bin");
}

// An entry starts with the digest of its bytes: drivers crash on a damaged binary rather than refuse it.
std::string CacheEntry::load() const {
  try {
    const auto entry = read_file(file_);
    auto bytes = entry.substr(std::min(kDigestSize, entry.size()));
    return entry.starts_with(digest(bytes)) ? std::move(bytes) : "";
  } catch (const Error&) {
    return "";
  }
}

void CacheEntry::store(std::string_view bytes) const {
  if (file_.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(file_.parent_path(), ignored);
  try {
    write_file(file_, digest(bytes).append(bytes));
  } catch (const Error&) {
    return;
  }
}

}  // namespace kerf
