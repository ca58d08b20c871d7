#pragma once

#include "device/opencl.hpp"

namespace kerf {

/// If the platform is a PoCL 6 that would abort on valid kernels, makes it compile them. Call it once a platform,
/// before anything is built there.
void repair_pocl_6(const cl::Platform& platform);

}  // namespace kerf
