#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "kerf/cast.hpp"

namespace kerf {

/// Eight little-endian float32 a ray: origin, tmin, direction, tmax.
std::vector<Ray> read_rays(const std::filesystem::path& file);

/// Throws, naming the first ray that cannot be cast and where it came from.
void validate(std::span<const Ray> rays, std::string_view source);

}  // namespace kerf
