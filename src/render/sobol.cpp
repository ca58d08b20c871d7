#include "render/sobol.hpp"

#include <bit>

namespace kerf {
namespace {

constexpr int kBits = 32;
using Directions = std::array<std::uint32_t, kBits>;

struct Generator {
  std::uint32_t polynomial;  ///< Primitive, modulo 2.
  std::array<std::uint32_t, 6> first;
};

/// Direction numbers of each dimension after the first.
constexpr std::array<Generator, kSobolDimensions - 1> kGenerators{{{0b11, {1}},
                                                                   {0b111, {1, 3}},
                                                                   {0b1011, {1, 3, 1}},
                                                                   {0b1101, {1, 1, 1}},
                                                                   {0b10011, {1, 1, 3, 3}},
                                                                   {0b11001, {1, 3, 5, 13}},
                                                                   {0b100101, {1, 1, 5, 5, 17}},
                                                                   {0b101001, {1, 1, 5, 5, 5}},
                                                                   {0b101111, {1, 1, 7, 11, 19}},
                                                                   {0b110111, {1, 1, 5, 1, 1}},
                                                                   {0b111011, {1, 1, 1, 3, 11}},
                                                                   {0b111101, {1, 3, 5, 5, 31}},
                                                                   {0b1000011, {1, 3, 3, 9, 7, 49}}}};

constexpr Directions directions_of(const Generator& generator) {
  const auto degree = static_cast<int>(std::bit_width(generator.polynomial)) - 1;
  Directions directions{};
  for (int i = 0; i < degree; ++i) directions[i] = generator.first[i] << (kBits - 1 - i);
  for (int i = degree; i < kBits; ++i) {
    directions[i] = directions[i - degree] >> degree;
    for (int back = 1; back <= degree; ++back) {
      directions[i] ^= (generator.polynomial >> (degree - back) & 1) * directions[i - back];
    }
  }
  return directions;
}

constexpr auto kDirections = [] {
  std::array<Directions, kSobolDimensions> all{};
  for (int i = 0; i < kBits; ++i) all[0][i] = 1U << (kBits - 1 - i);
  for (int dimension = 1; dimension < kSobolDimensions; ++dimension) {
    all[dimension] = directions_of(kGenerators[dimension - 1]);
  }
  return all;
}();

}  // namespace

std::array<std::uint32_t, kSobolDimensions> sobol_point(std::uint32_t index) {
  std::array<std::uint32_t, kSobolDimensions> point{};
  for (; index != 0; index &= index - 1) {
    for (int i = 0; i < kSobolDimensions; ++i) point[i] ^= kDirections[i][std::countr_zero(index)];
  }
  return point;
}

}  // namespace kerf
