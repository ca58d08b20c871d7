// What `read_image` and the readers of its formats share.
#pragma once

#include <filesystem>

#include "scene/environment.hpp"

namespace kerf {

/// Throws past `limits::kImageTexels`.
size_t texel_count(int width, int height);

/// With the primaries of Rec. 709. Its pixels may be negative, or not finite.
Image read_exr(const std::filesystem::path& file);

}  // namespace kerf
