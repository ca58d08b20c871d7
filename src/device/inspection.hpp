#pragma once

#include "device/facts.hpp"
#include "device/program.hpp"

namespace kerf {

/// Of each kernel, all but its occupancy.
ProgramFacts inspect(const Device& device, const Program& program);

}  // namespace kerf
