#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <tuple>

#include "device/buffer.hpp"
#include "device/build_config.hpp"
#include "device/device.hpp"

namespace kerf {

/// Setting arguments is not thread-safe: a kernel belongs to one thread.
class Kernel {
 public:
  Kernel(cl::Kernel handle, std::string name, const cl::Device& device);

  /// Halves the sides of a work-group until the driver allows it for this kernel. OpenCL promises no more than 1.
  [[nodiscard]] LocalSize fitted(LocalSize size) const;

  /// Sets all the arguments. A tuple stands for its elements.
  template <class... Arguments>
  Kernel& with(const Arguments&... arguments) {
    checked(name_, [&] {
      cl_uint index = 0;
      (set(index, arguments), ...);
    });
    return *this;
  }

  [[nodiscard]] const cl::Kernel& handle() const { return handle_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  template <class T>
  void set(cl_uint& index, const T& value) {
    handle_.setArg(index++, sizeof value, &value);
  }
  template <class T>
  requires requires(T buffer) { buffer.handle(); }
  void set(cl_uint& index, const T& buffer) { handle_.setArg(index++, buffer.handle()); }
  void set(cl_uint& index, const cl::Image2D& image) { handle_.setArg(index++, image); }
  template <class... Ts>
  void set(cl_uint& index, const std::tuple<Ts...>& several) {
    std::apply([&](const auto&... each) { (this->set(index, each), ...); }, several);
  }

  cl::Kernel handle_;
  std::string name_;
  size_t max_group_size_, max_group_height_;
};

/// A file in `kernels/`, and how it is to be compiled.
struct ProgramSpec {
  Device device;
  BuildConfig build;
  std::string entry;
  std::string defines;
  bool operator==(const ProgramSpec&) const = default;
};

class Program {
 public:
  /// Takes the binary from the disk cache, or compiles it and puts it there.
  Program(const Device& device, std::string source, std::string options)
      : Program(device, std::move(source), std::move(options), nullptr) {}
  explicit Program(const ProgramSpec& spec);
  /// Compiles in a child process if it can, and does not wait for the driver check to begin with.
  static Program build_beside_frames(const ProgramSpec& spec, const std::stop_token& stop);

  [[nodiscard]] Kernel kernel(const std::string& name) const;
  [[nodiscard]] bool came_from_cache() const { return came_from_cache_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& source() const { return *source_; }
  [[nodiscard]] const std::string& options() const { return options_; }
  [[nodiscard]] std::vector<std::string> kernel_names() const;
  /// For NVIDIA, that is PTX.
  [[nodiscard]] std::string binary() const;

 private:
  /// With a `child_stop`, a child process may do the compiling.
  Program(const Device& device, std::string source, std::string options, const std::stop_token* child_stop);
  Program(const ProgramSpec& spec, const Fallbacks& fallbacks, const std::stop_token* child_stop);

  cl::Device device_;
  std::string name_;
  std::shared_ptr<const std::string> source_;
  std::string options_;
  cl::Program handle_;
  bool came_from_cache_ = false;
};

}  // namespace kerf
