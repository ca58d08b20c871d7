#include "device/program.hpp"

#include <cstdlib>
#include <optional>

#include "base/cache.hpp"
#include "base/files.hpp"
#include "device/source.hpp"

namespace kerf {
namespace {

std::optional<cl::Program> from_binary(const Device& device, const std::string& binary, const std::string& options) {
  if (binary.empty()) return std::nullopt;
  try {
    cl::Program program(device.context(), {device.handle()}, {{binary.begin(), binary.end()}});
    program.build(options.c_str());
    return program;
  } catch (const cl::Error&) {
    return std::nullopt;
  }
}

cl::Program from_source(const Device& device, const std::string& source, const std::string& options) {
  cl::Program program(device.context(), source);
  try {
    program.build(options.c_str());
  } catch (const cl::Error& error) {
    fail("the kernels do not compile for {}: {}\n{}", device.info().name, describe_status(error.err()),
         with_original_places(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle()), source));
  }
  return program;
}

}  // namespace

Program::Program(const Device& device, const std::string& source, const std::string& options) {
  const char* extra = std::getenv("KERF_BUILD_OPTIONS");
  const auto all_options =
      fmt::format("-cl-std=CL1.2 -cl-mad-enable -cl-denorms-are-zero -w -DLOCKSTEP={:d} -DINLINE_PTX={:d} {} {}",
                  device.info().type != DeviceType::cpu, device.is_nvidia(), options, extra != nullptr ? extra : "");
  // A binary is good for one source, option string, device and driver.
  const auto& info = device.info();
  const CacheEntry entry("programs",
                         fmt::format("{}\n{}\n{}\n{}\n{}", info.platform, info.name, info.driver, all_options, source));
  checked("building the kernels", [&] {
    const auto cached = from_binary(device, entry.load(), all_options);
    came_from_cache_ = cached.has_value();
    handle_ = cached ? *cached : from_source(device, source, all_options);
    if (!cached) entry.store(bytes_of<unsigned char>(handle_.getInfo<CL_PROGRAM_BINARIES>().at(0)));
  });
}

Kernel Program::kernel(const std::string& name) const {
  return {checked(name, [&] { return cl::Kernel(handle_, name.c_str()); }), name};
}

}  // namespace kerf
