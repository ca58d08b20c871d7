#include "util/hash.hpp"

// Inlined, so that programs which link kerf need no further library.
#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

namespace kerf {

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", hash_bytes(bytes)); }

}  // namespace kerf
