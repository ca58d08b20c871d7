#pragma once

#include "device/opencl.hpp"
#include "kerf/device.hpp"

namespace kerf {

/// Asks the driver what the device is, and whether it can build kerf's kernels. Throws `cl::Error`.
DeviceInfo query_device(const cl::Device& device, int index);

}  // namespace kerf
