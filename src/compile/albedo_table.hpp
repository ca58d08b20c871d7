#pragma once

#include <glm/glm.hpp>
#include <vector>

namespace kerf {

/// What a GGX surface sends on after one bounce, laid out as `kernels/types.h` says. It is worked out once.
const std::vector<glm::vec4>& albedo_table();

}  // namespace kerf
