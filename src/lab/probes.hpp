#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "device/facts.hpp"
#include "lab/progress.hpp"

namespace kerf::lab {

/// One small measurement of a device.
struct Probe {
  std::string name;
  double value = 0;
  std::string unit;
  bool valid = false;               ///< Whether the work that was timed gave the right result.
  std::optional<double> error;      ///< The largest error of a function: relative, or absolute for values below 1.
  std::optional<KernelFacts> code;  ///< Where the widths of its loads and stores matter.
  std::string refusal;  ///< Why the driver would not compile or run it, if it would not. It is then not valid.
};

/// The kinds of probe, such as "loads".
std::vector<std::string> probe_names();

/// A name is a kind, or one of its probes, such as "loads.double4"; no names are all. What the device lacks is left
/// out.
std::vector<Probe> run_probes(const Device& device, std::vector<std::string> names, const Progress& progress);

}  // namespace kerf::lab
