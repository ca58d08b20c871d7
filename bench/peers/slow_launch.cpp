// Preloaded in front of OpenCL, it makes every launch take a third of a millisecond longer. bench/causes.py uses it.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event* event_wait_list, cl_event* event) {
  usleep(300);
  return reinterpret_cast<decltype(clEnqueueNDRangeKernel)*>(dlsym(RTLD_NEXT, __func__))(
      command_queue, kernel, work_dim, global_work_offset, global_work_size, local_work_size, num_events_in_wait_list,
      event_wait_list, event);
}
