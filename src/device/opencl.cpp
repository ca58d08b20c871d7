#include "device/opencl.hpp"

namespace kerf {

std::string describe_status(cl_int status) {
  const auto cause = [&]() -> std::string_view {
    switch (status) {
      case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
      case CL_COMPILER_NOT_AVAILABLE: return "the driver has no compiler";
      case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "out of device memory";
      case CL_OUT_OF_RESOURCES: return "out of resources";
      case CL_OUT_OF_HOST_MEMORY: return "out of host memory";
      case CL_INVALID_QUEUE_PROPERTIES: return "the device has no queue of that kind";
      case CL_INVALID_BUILD_OPTIONS: return "invalid build options";
      case CL_INVALID_WORK_GROUP_SIZE: return "invalid work-group size";
      case CL_INVALID_WORK_ITEM_SIZE: return "a side of the work-group is too long";
      case CL_INVALID_BUFFER_SIZE: return "the buffer is too large";
      default: return "the driver refused";
    }
  }();
  return fmt::format("{} (OpenCL error {})", cause, status);
}

}  // namespace kerf
