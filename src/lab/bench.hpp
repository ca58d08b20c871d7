#pragma once

#include "lab/results.hpp"

namespace kerf::lab {

/// Times the workload with the renderer as it is, checks its picture, and asks the driver about its kernels.
Run measure(Renderer& renderer, const Workload& workload, const Repeats& repeats, const Progress& progress);

/// Each workload, and some quick probes, on one device.
Results bench(const Device& device, const std::vector<Workload>& workloads, const DeviceOptions& options,
              const Repeats& repeats, const Progress& progress);

}  // namespace kerf::lab
