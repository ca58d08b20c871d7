#pragma once

#include <span>
#include <string>

#include "kerf/picture.hpp"

namespace kerf {

/// The bytes of a PNG file of RGBA pixels. It has alpha only if some pixel is not opaque.
std::string encode_png(std::span<const std::uint8_t> pixels, Size size);

}  // namespace kerf
