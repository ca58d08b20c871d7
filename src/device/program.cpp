#include "device/program.hpp"

#include <optional>
#include <sstream>
#include <utility>

#include "device/compiler_process.hpp"
#include "device/driver_check.hpp"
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

Program::Program(const Device& device, std::string source, std::string options, const std::stop_token* child_stop)
    : device_(device.handle()),
      source_(std::make_shared<const std::string>(std::move(source))),
      options_(std::move(options)) {
  // A binary is good for one source, option string, device and driver.
  const auto& info = device.info();
  const CacheEntry entry("programs",
                         fmt::format("{}\n{}\n{}\n{}\n{}", info.platform, info.name, info.driver, options_, *source_));
  const auto quiet = "-w " + options_;
  checked("building the kernels", [&] {
    auto built = from_binary(device, entry.load(), quiet);
    came_from_cache_ = built.has_value();
    if (!built && child_stop != nullptr) {
      built = from_binary(device, compile_in_child(device, *source_, options_, *child_stop), quiet);
      throw_if_stopped(*child_stop);
    }
    handle_ = built ? *built : from_source(device, *source_, quiet);
  });
  if (!came_from_cache_) entry.store(binary());
}

Program::Program(const ProgramSpec& spec, const Fallbacks& fallbacks, const std::stop_token* child_stop)
    : Program(spec.device, assemble_source(spec.entry, kernels_in(spec.build.kernel_folder)),
              spec.defines + " " + compiler_options(spec.build, fallbacks, spec.device.info()), child_stop) {
  name_ = std::filesystem::path(spec.entry).stem().string();
}

Program::Program(const ProgramSpec& spec) : Program(spec, check_driver(spec.device.info()).fallbacks, nullptr) {}

Program Program::build_beside_frames(const ProgramSpec& spec, const std::stop_token& stop) {
  const auto& info = spec.device.info();
  if (!stored_driver_check(info)) {
    // Most drivers pass.
    Program guess(spec, {}, &stop);
    if (check_driver(info).fallbacks.empty()) return guess;
  }
  return {spec, check_driver(info).fallbacks, &stop};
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
