#pragma once

#include <glm/glm.hpp>
#include <vector>

namespace kerf {

/// The directional albedo of single-scattering GGX, for energy compensation. `kernels/types.h` gives the layout.
const std::vector<glm::vec4>& albedo_table();

}  // namespace kerf
