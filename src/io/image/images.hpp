#pragma once

#include <filesystem>
#include <string_view>

#include "kerf/picture.hpp"
#include "scene/environment.hpp"
#include "scene/material.hpp"

namespace kerf {

/// `.exr` and `.hdr` are linear; 8-bit formats are sRGB.
Image read_image(const std::filesystem::path& file);

/// The bytes of a PNG, JPEG, WebP, TGA or BMP file.
Bitmap decode_bitmap(std::string_view bytes);

/// Throws unless `save_picture` knows the file's format and could write there.
void require_savable(const std::filesystem::path& file);

}  // namespace kerf
