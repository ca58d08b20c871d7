#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "scene/environment.hpp"
#include "types.h"

namespace kerf {

struct EnvironmentTable {
  std::vector<std::shared_ptr<const Image>> sources;
  std::vector<gpu::Environment> entries;
  std::vector<std::array<std::uint16_t, 4>> texels;
  std::vector<gpu::CdfEntry> envmap_cdf;
};

/// `previous`, which may be null, is returned if it has the same images.
std::shared_ptr<const EnvironmentTable> environment_table(const std::vector<Environment>& environments,
                                                          const std::shared_ptr<const EnvironmentTable>& previous);

}  // namespace kerf
