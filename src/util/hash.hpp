#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kerf {

/// XXH3. A hash of several things takes that of the earlier ones as its seed.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// Of values that have no padding.
template <class... Ts>
std::uint64_t hash_values(std::uint64_t seed, const Ts&... values) {
  ((seed = hash_bytes({reinterpret_cast<const char*>(&values), sizeof values}, seed)), ...);
  return seed;
}

/// The hash as 16 hexadecimal digits.
std::string digest(std::string_view bytes);

}  // namespace kerf
