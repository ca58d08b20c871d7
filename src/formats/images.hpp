#pragma once

#include <filesystem>

#include "kerf/picture.hpp"
#include "scene/environment.hpp"

namespace kerf {

/// `.exr` and `.hdr` are linear; 8-bit formats are sRGB.
Image read_image(const std::filesystem::path& file);

/// Throws unless `save_picture` knows the file's format and could write there.
void require_savable(const std::filesystem::path& file);

}  // namespace kerf
