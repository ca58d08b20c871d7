#include "device/program.hpp"

#include <optional>
#include <sstream>

#include "base/cache.hpp"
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

Program::Program(const Device& device, std::string source, std::string options)
    : source_(std::make_shared<const std::string>(std::move(source))), options_(std::move(options)) {
  // A binary is good for one source, option string, device and driver.
  const auto& info = device.info();
  const CacheEntry entry("programs",
                         fmt::format("{}\n{}\n{}\n{}\n{}", info.platform, info.name, info.driver, options_, *source_));
  const auto quiet = "-w " + options_;
  checked("building the kernels", [&] {
    const auto cached = from_binary(device, entry.load(), quiet);
    came_from_cache_ = cached.has_value();
    handle_ = cached ? *cached : from_source(device, *source_, quiet);
  });
  if (!came_from_cache_) entry.store(binary());
}

Program::Program(const Device& device, const Build& build, const std::string& entry, const std::string& defines)
    : Program(device, assemble_source(entry, kernels_in(build.kernel_folder)),
              defines + " " + compiler_options(build)) {
  name_ = std::filesystem::path(entry).stem();
}

std::string Program::binary() const {
  const auto bytes = checked("reading the binary", [&] { return handle_.getInfo<CL_PROGRAM_BINARIES>().at(0); });
  return {bytes.begin(), bytes.end()};
}

std::vector<std::string> Program::kernel_names() const {
  std::istringstream list(checked("listing kernels", [&] { return handle_.getInfo<CL_PROGRAM_KERNEL_NAMES>(); }));
  std::vector<std::string> names;
  for (std::string name; std::getline(list, name, ';');) names.push_back(name);
  return names;
}

Kernel Program::kernel(const std::string& name) const {
  return {checked(name, [&] { return cl::Kernel(handle_, name.c_str()); }), name};
}

}  // namespace kerf
