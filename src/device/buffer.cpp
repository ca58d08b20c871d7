#include "device/buffer.hpp"

#include <algorithm>

namespace kerf {

cl::Buffer allocate(const Device& device, size_t bytes, const void* contents, cl_mem_flags flags) {
  return checked("allocating device memory", [&] {
    if (const auto most = device.handle().getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); bytes > most) {
      fail("a buffer of {} MiB is needed; {} allows {} MiB", bytes >> 20, device.info().name, most >> 20);
    }
    // OpenCL rejects empty buffers.
    if (bytes == 0) return cl::Buffer(device.context(), flags, sizeof(cl_float16));
    if (contents != nullptr) flags |= CL_MEM_COPY_HOST_PTR;
    return cl::Buffer(device.context(), flags, bytes, const_cast<void*>(contents));
  });
}

// OpenCL has no call for pinned memory, but drivers pin a buffer that is allocated on the host and mapped.
PinnedMemory::PinnedMemory(const Device& device, size_t bytes)
    : buffer_(allocate(device, bytes, nullptr, CL_MEM_ALLOC_HOST_PTR)) {
  checked("pinning host memory", [&] {
    queue_ = cl::CommandQueue(device.context(), device.handle(), CL_QUEUE_PROFILING_ENABLE);
    void* start = queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, std::max<size_t>(bytes, 1));
    bytes_ = {static_cast<std::byte*>(start), bytes};
  });
}

PinnedMemory::~PinnedMemory() {
  // The C calls do not throw.
  clEnqueueUnmapMemObject(queue_(), buffer_(), bytes_.data(), 0, nullptr, nullptr);
  clFinish(queue_());
}

}  // namespace kerf
