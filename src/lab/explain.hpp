#pragma once

#include "lab/profile.hpp"
#include "lab/results.hpp"

namespace kerf::lab {

/// The device's peak rates, as probed. Zero where the driver refused the probe.
struct DevicePeaks {
  double gigaflops = 0;
  double gigabytes_per_second = 0;
  double launch_ms = 0;
};

/// The roofline model of a kernel: its minimum FLOPs and bytes in a frame, and how near its time is to that bound.
struct Roofline {
  double flops = 0;
  double bytes = 0;
  double fraction = 0;
  bool is_memory_bound = false;
};

struct Diagnosis {
  std::optional<Roofline> roofline;  ///< None for a kernel whose work is not counted.
  std::vector<std::string> advice;
};

struct Explanation {
  DeviceInfo device;
  Run run;
  DevicePeaks peaks;
  SceneProfile profile;
  std::map<std::string, Diagnosis> diagnoses;  ///< By kernel.
  std::vector<Program> programs;
};

Explanation explain(const Device& device, const Workload& workload, const DeviceOptions& options,
                    const Progress& progress);

std::optional<Roofline> roofline_of(const KernelResult& kernel, const Workload& workload, const TraversalWork& work,
                                    const DevicePeaks& peaks);

/// Such as "31% of the roof, which is memory's: 12 GFLOP/s and 900 GB/s".
std::string to_string(const Roofline& roofline, double milliseconds);

/// A kernel's bottlenecks, in plain words. `usual` is the same kernel under the default tuning, if that differs.
std::vector<std::string> advice_for(const KernelResult& kernel, const std::optional<Roofline>& roofline,
                                    const KernelTiming* usual, const Explanation& context);

}  // namespace kerf::lab
