#include "device/buffer.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include "util/os.hpp"

namespace kerf {

namespace {

/// With 4 KB pages, a CPU spends up to a fifth of a large BVH's traversal time on TLB misses.
std::optional<cl::Buffer> in_huge_pages(const Device& device, size_t bytes, const void* contents) {
  std::unique_ptr<void, void (*)(void*)> memory(os::allocate_huge_pages(bytes), os::free_huge_pages);
  if (!memory) return std::nullopt;
  if (contents != nullptr) std::memcpy(memory.get(), contents, bytes);
  cl::Buffer buffer(device.context(), CL_MEM_USE_HOST_PTR, bytes, memory.get());
  buffer.setDestructorCallback([](cl_mem /*buffer*/, void* start) { os::free_huge_pages(start); }, memory.release());
  return buffer;
}

}  // namespace

cl::Buffer allocate(const Device& device, size_t bytes, const void* contents, cl_mem_flags flags) {
  return checked("allocating device memory", [&] {
    if (const auto most = device.largest_buffer_bytes(); bytes > most) {
      fail("a buffer of {} MiB is needed; {} allows {} MiB", bytes >> 20, device.info().name, most >> 20);
    }
    // OpenCL rejects empty buffers.
    if (bytes == 0) return cl::Buffer(device.context(), flags, sizeof(cl_float16));
    const bool is_large = device.info().type == DeviceType::cpu && bytes >= os::kHugePageBytes;
    if (is_large && (contents != nullptr || flags == kSceneMemory)) {
      if (auto buffer = in_huge_pages(device, bytes, contents)) return *buffer;
    }
    if (contents == nullptr) return cl::Buffer(device.context(), flags, bytes);
    return cl::Buffer(device.context(), flags | CL_MEM_COPY_HOST_PTR, bytes, const_cast<void*>(contents));
  });
}

cl::Image2D square_image(const Device& device, size_t side, const float* rgba) {
  return checked("allocating an image", [&] {
    return cl::Image2D(device.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_FLOAT}, side, side, 0,
                       const_cast<float*>(rgba));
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
