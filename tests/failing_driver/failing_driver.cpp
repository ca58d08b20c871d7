// Preloaded in front of OpenCL. While the file that FAILING_DRIVER names exists, launches fail as they do on a lost
// device. While that with ".memory" after it exists, allocations do; and with ".busy", launches wait.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

namespace {

bool is_set(const char* ending) {
  return access((std::string(std::getenv("FAILING_DRIVER")) + ending).c_str(), F_OK) == 0;
}

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event* event_wait_list, cl_event* event) {
  while (is_set(".busy")) usleep(10'000);
  if (is_set("")) return CL_OUT_OF_RESOURCES;
  return real<decltype(clEnqueueNDRangeKernel)>(__func__)(command_queue, kernel, work_dim, global_work_offset,
                                                          global_work_size, local_work_size, num_events_in_wait_list,
                                                          event_wait_list, event);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr, cl_int* errcode_ret) {
  if (!is_set(".memory")) return real<decltype(clCreateBuffer)>(__func__)(context, flags, size, host_ptr, errcode_ret);
  *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}
