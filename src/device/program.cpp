#include "device/program.hpp"

#include <optional>
#include <sstream>
#include <utility>

#include "device/local_size.hpp"
#include "device/source.hpp"
#include "util/cache.hpp"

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
    const auto log = with_source_locations(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle()), source);
    throw KernelRefused(fmt::format("the kernels do not compile for {}: {}\n{}", device.info().name,
                                    describe_status(error.err()), log));
  }
  return program;
}

}  // namespace

Program::Program(const Device& device, std::string source, std::string options)
    : device_(device.handle()),
      source_(std::make_shared<const std::string>(std::move(source))),
      options_(std::move(options)) {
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

Program::Program(const Device& device, const BuildConfig& build, const std::string& entry, const std::string& defines)
    : Program(device, assemble_source(entry, kernels_in(build.kernel_folder)),
              defines + " " + compiler_options(build, device.info())) {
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
  return checked(name, [&] { return Kernel(cl::Kernel(handle_, name.c_str()), name, device_); });
}

Kernel::Kernel(cl::Kernel handle, std::string name, const cl::Device& device)
    : handle_(std::move(handle)), name_(std::move(name)) {
  const auto sides = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  max_group_size_ = std::min({handle_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device),
                              device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), sides.at(0)});
  max_group_height_ = sides.at(1);
}

LocalSize Kernel::fitted(LocalSize size) const {
  while (size.y > 1 && std::cmp_greater(size.y, max_group_height_)) size.y /= 2;
  while (work_items(size) > std::max<size_t>(max_group_size_, 1)) (size.y >= size.x ? size.y : size.x) /= 2;
  return size;
}

}  // namespace kerf
