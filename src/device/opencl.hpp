#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120
#include "device/opencl_loader.hpp"
// After the stubs, which it calls.
#include <CL/opencl.hpp>
#include <string>
#include <string_view>

#include "util/fail.hpp"

namespace kerf {

/// The driver would not compile or launch a kernel. Other kernels, or other settings, may still work.
class KernelRefused : public Error {
 public:
  using Error::Error;
};

/// Such as "out of resources (OpenCL error -5)".
std::string describe_status(cl_int status);

/// Runs OpenCL calls, and turns a failure into an `Error` that says what was being done.
template <class Calls>
auto checked(std::string_view doing, Calls calls) {
  try {
    return calls();
  } catch (const cl::Error& error) {
    fail("{} failed in {}: {}", doing, error.what(), describe_status(error.err()));
  }
}

}  // namespace kerf
