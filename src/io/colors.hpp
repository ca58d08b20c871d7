#pragma once

#include <glm/glm.hpp>
#include <optional>
#include <string>

namespace kerf {

/// A named color of CSS, in any case, or "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa".
std::optional<glm::dvec4> parse_color(std::string text);

}  // namespace kerf
