#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kerf {

/// An entry in the user's cache folder. `key` must include everything that the contents depend on.
class CacheEntry {
 public:
  CacheEntry(std::string_view kind, std::string_view key);

  /// Empty if the entry is missing or damaged.
  [[nodiscard]] std::string load() const;

  /// A cache that cannot be written only costs time, so that is no error. Past 512 MiB, or KERF_CACHE_MIB, the
  /// least recently used entries are removed.
  void store(std::string_view bytes) const;

 private:
  std::filesystem::path file_;
};

}  // namespace kerf
