// kerf does not link OpenCL, so that it starts on a system that has none. Each function's name stands for a stub that
// looks it up at its first call. One that is missing from this list is an undefined reference.
#pragma once

#include <CL/opencl.h>

#include <algorithm>

namespace kerf {

/// Null if the system has no OpenCL. In os_<system>.cpp.
void* find_opencl_function(const char* name);

inline bool has_opencl() { return find_opencl_function("clGetPlatformIDs") != nullptr; }

template <size_t kSize>
struct FunctionName {
  constexpr FunctionName(const char (&name)[kSize]) { std::copy_n(name, kSize, text); }  // NOLINT(*-avoid-c-arrays)
  char text[kSize]{};                                                                    // NOLINT(*-avoid-c-arrays)
};

template <FunctionName kName, class Signature>
struct OpenclStub;

/// May be called only if `has_opencl()`.
template <FunctionName kName, class Result, class... Parameters>
struct OpenclStub<kName, Result(Parameters...)> {
  static Result call(Parameters... arguments) {
    static const auto function = reinterpret_cast<Result (*)(Parameters...)>(find_opencl_function(kName.text));
    return function(arguments...);
  }
};

}  // namespace kerf

#define KERF_OPENCL_STUB(name) kerf::OpenclStub<#name, decltype(::name)>::call
// NOLINTBEGIN(readability-identifier-naming)
#define clBuildProgram KERF_OPENCL_STUB(clBuildProgram)
#define clCreateBuffer KERF_OPENCL_STUB(clCreateBuffer)
#define clCreateCommandQueue KERF_OPENCL_STUB(clCreateCommandQueue)
#define clCreateContext KERF_OPENCL_STUB(clCreateContext)
#define clCreateImage KERF_OPENCL_STUB(clCreateImage)
#define clCreateKernel KERF_OPENCL_STUB(clCreateKernel)
#define clCreateProgramWithBinary KERF_OPENCL_STUB(clCreateProgramWithBinary)
#define clCreateProgramWithSource KERF_OPENCL_STUB(clCreateProgramWithSource)
#define clEnqueueCopyBuffer KERF_OPENCL_STUB(clEnqueueCopyBuffer)
#define clEnqueueFillBuffer KERF_OPENCL_STUB(clEnqueueFillBuffer)
#define clEnqueueMapBuffer KERF_OPENCL_STUB(clEnqueueMapBuffer)
#define clEnqueueNDRangeKernel KERF_OPENCL_STUB(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer KERF_OPENCL_STUB(clEnqueueReadBuffer)
#define clEnqueueReadBufferRect KERF_OPENCL_STUB(clEnqueueReadBufferRect)
#define clEnqueueUnmapMemObject KERF_OPENCL_STUB(clEnqueueUnmapMemObject)
#define clEnqueueWriteBuffer KERF_OPENCL_STUB(clEnqueueWriteBuffer)
#define clFinish KERF_OPENCL_STUB(clFinish)
#define clFlush KERF_OPENCL_STUB(clFlush)
#define clGetContextInfo KERF_OPENCL_STUB(clGetContextInfo)
#define clGetDeviceIDs KERF_OPENCL_STUB(clGetDeviceIDs)
#define clGetDeviceInfo KERF_OPENCL_STUB(clGetDeviceInfo)
#define clGetEventProfilingInfo KERF_OPENCL_STUB(clGetEventProfilingInfo)
#define clGetKernelWorkGroupInfo KERF_OPENCL_STUB(clGetKernelWorkGroupInfo)
#define clGetPlatformIDs KERF_OPENCL_STUB(clGetPlatformIDs)
#define clGetPlatformInfo KERF_OPENCL_STUB(clGetPlatformInfo)
#define clGetProgramBuildInfo KERF_OPENCL_STUB(clGetProgramBuildInfo)
#define clGetProgramInfo KERF_OPENCL_STUB(clGetProgramInfo)
#define clGetSupportedImageFormats KERF_OPENCL_STUB(clGetSupportedImageFormats)
#define clReleaseCommandQueue KERF_OPENCL_STUB(clReleaseCommandQueue)
#define clReleaseContext KERF_OPENCL_STUB(clReleaseContext)
#define clReleaseDevice KERF_OPENCL_STUB(clReleaseDevice)
#define clReleaseEvent KERF_OPENCL_STUB(clReleaseEvent)
#define clReleaseKernel KERF_OPENCL_STUB(clReleaseKernel)
#define clReleaseMemObject KERF_OPENCL_STUB(clReleaseMemObject)
#define clReleaseProgram KERF_OPENCL_STUB(clReleaseProgram)
#define clRetainCommandQueue KERF_OPENCL_STUB(clRetainCommandQueue)
#define clRetainContext KERF_OPENCL_STUB(clRetainContext)
#define clRetainDevice KERF_OPENCL_STUB(clRetainDevice)
#define clRetainEvent KERF_OPENCL_STUB(clRetainEvent)
#define clRetainKernel KERF_OPENCL_STUB(clRetainKernel)
#define clRetainMemObject KERF_OPENCL_STUB(clRetainMemObject)
#define clRetainProgram KERF_OPENCL_STUB(clRetainProgram)
#define clSetKernelArg KERF_OPENCL_STUB(clSetKernelArg)
#define clSetMemObjectDestructorCallback KERF_OPENCL_STUB(clSetMemObjectDestructorCallback)
#define clWaitForEvents KERF_OPENCL_STUB(clWaitForEvents)
// NOLINTEND(readability-identifier-naming)
