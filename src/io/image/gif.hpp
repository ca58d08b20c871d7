#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "kerf/kerf.hpp"

namespace kerf {

/// A GIF89a that loops. Each frame is 8-bit RGBA, and is shown for its delay in hundredths of a second.
std::string encode_gif(std::span<const std::vector<std::uint8_t>> frames, std::span<const int> delays, Size size);

}  // namespace kerf
