#include "device/program_cache.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/files.hpp"
#include "kerf/error.hpp"

namespace kerf {
namespace {

constexpr size_t kDigestSize = 16;

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes)); }

std::filesystem::path cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && cache[0] == '/') return std::filesystem::path(cache) / "kerf";
  const char* home = std::getenv("HOME");
  return home != nullptr ? std::filesystem::path(home) / ".cache" / "kerf" : std::filesystem::path();
}

}  // namespace

CacheEntry::CacheEntry(const DeviceInfo& device, std::string_view source, std::string_view options) {
  const auto key = fmt::format("{}\n{}\n{}\n{}\n{}", device.platform, device.name, device.driver, options, source);
  if (const auto folder = cache_folder(); !folder.empty()) file_ = folder / "programs" / (digest(key) + ".bin");
}

// An entry starts with the digest of its binary: drivers crash on a damaged one rather than refuse it.
std::vector<unsigned char> CacheEntry::load() const {
  try {
    const auto entry = read_file(file_);
    if (entry.size() <= kDigestSize || !entry.starts_with(digest(std::string_view(entry).substr(kDigestSize))))
      return {};
    return {entry.begin() + kDigestSize, entry.end()};
  } catch (const Error&) {
    return {};
  }
}

void CacheEntry::store(const std::vector<unsigned char>& binary) const {
  if (file_.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(file_.parent_path(), ignored);
  const auto bytes = bytes_of(std::span(binary));
  try {
    write_file(file_, digest(bytes).append(bytes));
  } catch (const Error&) {
    return;
  }
}

}  // namespace kerf
