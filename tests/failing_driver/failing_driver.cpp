// Preloaded in front of OpenCL, to make the driver a worse one. FAILING_DRIVER names a file. While that exists with one
// of these endings, the driver behaves so:
//   (none)      launches fail, as on a lost device
//   .memory     allocations fail, and so do writes, at which a driver may first back a buffer
//   .busy       launches wait
//   .prelude    its text is compiled in front of every program
//   .small      kernels allow work-groups of 4, and no larger
//   .narrow     the device allows work-groups of 64, and no larger
//   .cramped    the device has 1024 MiB, of which a buffer may take 256
//   .untimed    profiling events say 0
//   .watchdog   a launch of more work-items than its text says fails
//   .unbuilt    no program builds for the platform's first device
//   .N.QUERY    its bytes are what device N of the platform answers to that query, in decimal
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

namespace {

constexpr size_t kSmallGroup = 4;
constexpr size_t kNarrowGroup = 64;

std::string file_for(const std::string& ending) { return std::getenv("FAILING_DRIVER") + ending; }

bool is_set(const std::string& ending) { return access(file_for(ending).c_str(), F_OK) == 0; }

std::string contents(const std::string& ending) {
  std::ifstream file(file_for(ending));
  return {std::istreambuf_iterator<char>(file), {}};
}

template <class Function>
Function* real(const char* name) {
  // Not RTLD_NEXT: Wine keeps the library out of the global scope.
  static void* const library = dlopen("libOpenCL.so.1", RTLD_NOW);
  return reinterpret_cast<Function*>(dlsym(library, name));
}

std::ptrdiff_t index_in_platform(cl_device_id device) {
  cl_platform_id platform = nullptr;
  real<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                                                     static_cast<void*>(&platform), nullptr);
  std::array<cl_device_id, 8> devices{};
  real<decltype(clGetDeviceIDs)>("clGetDeviceIDs")(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(),
                                                   nullptr);
  return std::ranges::find(devices, device) - devices.begin();
}

}  // namespace

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event* event_wait_list, cl_event* event) {
  while (is_set(".busy")) usleep(10'000);
  if (is_set("")) return CL_OUT_OF_RESOURCES;
  if (is_set(".watchdog") && global_work_size[0] > std::stoul(contents(".watchdog"))) return CL_OUT_OF_RESOURCES;
  size_t items = 1;
  for (cl_uint i = 0; local_work_size != nullptr && i < work_dim; ++i) items *= local_work_size[i];
  if (items > kSmallGroup && is_set(".small")) return CL_INVALID_WORK_GROUP_SIZE;
  return real<decltype(clEnqueueNDRangeKernel)>(__func__)(command_queue, kernel, work_dim, global_work_offset,
                                                          global_work_size, local_work_size, num_events_in_wait_list,
                                                          event_wait_list, event);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr, cl_int* errcode_ret) {
  if (!is_set(".memory")) return real<decltype(clCreateBuffer)>(__func__)(context, flags, size, host_ptr, errcode_ret);
  *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write, size_t offset,
                            size_t size, const void* ptr, cl_uint num_events_in_wait_list,
                            const cl_event* event_wait_list, cl_event* event) {
  if (is_set(".memory")) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return real<decltype(clEnqueueWriteBuffer)>(__func__)(command_queue, buffer, blocking_write, offset, size, ptr,
                                                        num_events_in_wait_list, event_wait_list, event);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                                     cl_int* errcode_ret) {
  auto source = contents(".prelude");
  for (cl_uint i = 0; i < count; ++i) source.append(strings[i], lengths[i]);
  const char* text = source.c_str();
  return real<decltype(clCreateProgramWithSource)>(__func__)(context, 1, &text, nullptr, errcode_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list, const char* options,
                      void(CL_CALLBACK* pfn_notify)(cl_program, void*), void* user_data) {
  cl_device_id device = nullptr;
  real<decltype(clGetProgramInfo)>("clGetProgramInfo")(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id),
                                                       static_cast<void*>(&device), nullptr);
  if (is_set(".unbuilt") && index_in_platform(device) == 0) return CL_BUILD_PROGRAM_FAILURE;
  return real<decltype(clBuildProgram)>(__func__)(program, num_devices, device_list, options, pfn_notify, user_data);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name,
                                size_t param_value_size, void* param_value, size_t* param_value_size_ret) {
  const cl_int status = real<decltype(clGetKernelWorkGroupInfo)>(__func__)(kernel, device, param_name, param_value_size,
                                                                           param_value, param_value_size_ret);
  if (param_name == CL_KERNEL_WORK_GROUP_SIZE && is_set(".small")) *static_cast<size_t*>(param_value) = kSmallGroup;
  return status;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void* param_value,
                       size_t* param_value_size_ret) {
  std::string ending;
  for (const auto& number : {std::to_string(index_in_platform(device)), std::to_string(param_name)})
    ending.append(".").append(number);
  if (is_set(ending)) {
    const auto answer = contents(ending);
    if (param_value != nullptr) answer.copy(static_cast<char*>(param_value), param_value_size);
    if (param_value_size_ret != nullptr) *param_value_size_ret = answer.size();
    return CL_SUCCESS;
  }
  const cl_int status = real<decltype(clGetDeviceInfo)>(__func__)(device, param_name, param_value_size, param_value,
                                                                  param_value_size_ret);
  if (param_name == CL_DEVICE_MAX_WORK_GROUP_SIZE && is_set(".narrow"))
    *static_cast<size_t*>(param_value) = kNarrowGroup;
  if (param_name == CL_DEVICE_GLOBAL_MEM_SIZE && is_set(".cramped")) *static_cast<cl_ulong*>(param_value) = 1 << 30;
  if (param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && is_set(".cramped")) *static_cast<cl_ulong*>(param_value) = 1 << 28;
  return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, size_t param_value_size, void* param_value,
                               size_t* param_value_size_ret) {
  const cl_int status = real<decltype(clGetEventProfilingInfo)>(__func__)(event, param_name, param_value_size,
                                                                          param_value, param_value_size_ret);
  if (is_set(".untimed")) *static_cast<cl_ulong*>(param_value) = 0;
  return status;
}
