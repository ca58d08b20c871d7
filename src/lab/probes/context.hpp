#pragma once

#include <functional>
#include <map>
#include <vector>

#include "device/queue.hpp"
#include "lab/probes.hpp"

namespace kerf::lab {

/// What the probes share: the device, a queue, and the programs of `kernels/probes/`.
class ProbeContext {
 public:
  static constexpr LocalSize kGroup{256};

  explicit ProbeContext(const Device& opened);

  /// Each kernel, with each set of defines, is a program of its own, so that one that the driver refuses costs no
  /// other.
  const Program& program(const std::string& file, const std::string& defines = "");
  /// The kernel that is named as its file.
  Kernel kernel(const std::string& name, const std::string& defines = "") {
    return program(name, defines).kernel(name);
  }

  /// The median of the times that `run` returns, after warming up.
  double median_ms(const std::function<double()>& run);
  double median_ms(const Kernel& kernel, Grid grid, LocalSize local_size);
  double median_ms(const Kernel& kernel, size_t items) { return median_ms(kernel, {items}, kernel.fitted(kGroup)); }

  /// Fills a buffer with a new test pattern, and returns the salt for `pattern`.
  std::uint32_t fill(const Buffer<std::uint32_t>& words);
  static std::uint32_t pattern(size_t index, std::uint32_t salt) { return (index + salt) * 2654435761U; }

  template <class T>
  std::vector<T> contents(const Buffer<T>& buffer) {
    std::vector<T> items(buffer.size());
    queue.read(buffer, std::span(items), {}).wait();
    return items;
  }

  /// The size of a test array: as given for a GPU, an eighth for a CPU, or what fits. Each exceeds the caches.
  [[nodiscard]] size_t words_up_to(size_t count) const;

  Device device;
  Queue queue;

 private:
  std::map<std::pair<std::string, std::string>, Program> programs_;
  std::uint32_t fills_ = 0;
};

/// The result of `measure`, which need not name it; or, if the driver refuses a kernel, an invalid probe that says so.
Probe attempt(const std::string& name, const std::function<Probe()>& measure);

/// Copies `from` to `to`, `width` floats or doubles a work-item. The value is in GB/s, read plus written.
Probe time_copy(ProbeContext& context, bool doubles, size_t width, const Buffer<std::uint32_t>& from,
                const Buffer<std::uint32_t>& to);

std::vector<Probe> probe_bandwidth(ProbeContext& context);
std::vector<Probe> probe_loads(ProbeContext& context);
std::vector<Probe> probe_readback(ProbeContext& context);
std::vector<Probe> probe_image(ProbeContext& context);
std::vector<Probe> probe_flops(ProbeContext& context);
std::vector<Probe> probe_math(ProbeContext& context);
std::vector<Probe> probe_launch(ProbeContext& context);
std::vector<Probe> probe_scan(ProbeContext& context);

/// Sets each of `sums` to the sum of the values before it, modulo 2^32, and returns the milliseconds on the device.
double scan(ProbeContext& context, const Buffer<std::uint32_t>& values, const Buffer<std::uint32_t>& sums);

}  // namespace kerf::lab
