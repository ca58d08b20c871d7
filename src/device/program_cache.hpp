#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/device.hpp"

namespace kerf {

/// The place on disk for one compiled program. A binary is good for one source, option string, device and driver.
class CacheEntry {
 public:
  CacheEntry(const DeviceInfo& device, std::string_view source, std::string_view options);

  /// Empty if the entry is missing or damaged.
  [[nodiscard]] std::vector<unsigned char> load() const;

  /// A cache that cannot be written only costs time, so that is no error.
  void store(const std::vector<unsigned char>& binary) const;

 private:
  std::filesystem::path file_;
};

}  // namespace kerf
