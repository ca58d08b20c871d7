#pragma once

#include "scad/value.hpp"

namespace kerf::scad {

/// `concat`: the items of the lists, and the other values themselves. An accumulator that gains a few small items at
/// either end takes constant time for each, on average.
Value concatenate(Items parts);

}  // namespace kerf::scad
