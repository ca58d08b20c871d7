#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kerf::scad {

struct InternedName {
  std::string text;
  std::uint32_t id;  ///< Below `symbol_count()`.
  bool is_special;   ///< It starts with `$`, so it has dynamic scope.
};

/// An identifier. Equal ones have the same address, which stays valid until the process ends.
using Symbol = const InternedName*;

Symbol intern(std::string_view text);
size_t symbol_count();

}  // namespace kerf::scad
