#pragma once

#include "lab/compare.hpp"

namespace kerf::lab {

struct Cause {
  /// "none", "local size", "register cap", "narrow loads", "spills", "launch cost", "addresses", "build options",
  /// "rays", "device", "driver" or "unknown".
  std::string kind;
  std::string sentence;
};

/// Why a later column of a comparison is slower than the first, or the first slower than it.
Cause likeliest_cause(const Comparison& comparison, size_t column);

}  // namespace kerf::lab
