#pragma once

#include "device/facts.hpp"
#include "kerf/device.hpp"

namespace kerf {

/// Unknown for the driver's choice of local size, and for a target whose limits kerf does not know.
std::optional<KernelOccupancy> occupancy_of(const KernelFacts& kernel, LocalSize local_size);

}  // namespace kerf
