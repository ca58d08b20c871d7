#pragma once

#include <array>
#include <cstdint>

namespace kerf {

constexpr int kSobolDimensions = 14;

/// A point of Sobol's sequence, with the direction numbers of Joe and Kuo (2008), in units of 2^-32.
std::array<std::uint32_t, kSobolDimensions> sobol_point(std::uint32_t index);

}  // namespace kerf
