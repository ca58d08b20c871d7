#pragma once

#include "device/facts.hpp"
#include "device/program.hpp"

namespace kerf {

/// The facts of each kernel, except its occupancy.
ProgramFacts inspect(const Device& device, const Program& program);

}  // namespace kerf
