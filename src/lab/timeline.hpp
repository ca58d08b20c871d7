#pragma once

#include <filesystem>
#include <vector>

#include "kerf/device.hpp"

namespace kerf::lab {

/// The launches of a run, for chrome://tracing or Perfetto.
class Timeline {
 public:
  /// A window may stay open for days, so later ones are dropped.
  static constexpr size_t kMaxLaunches = 200'000;

  void add(const Launch& launch);
  void save(const std::filesystem::path& file) const;

 private:
  std::vector<Launch> launches_;
};

}  // namespace kerf::lab
