#pragma once

#include <string>
#include <vector>

#include "scene/environment.hpp"

namespace kerf {

/// Procedural cubemaps, so that a scene needs no image files.
const std::vector<std::string>& sky_names();

/// `name` is one of `sky_names()`.
Environment procedural_sky(const std::string& name);

}  // namespace kerf
