#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "device/facts.hpp"
#include "lab/probes.hpp"
#include "lab/trial.hpp"

namespace kerf::lab {

/// Shown for a value that the driver does not report.
constexpr auto kUnknown = "unknown";

struct KernelResult : KernelTiming {
  std::string name;
  KernelFacts facts;
};

/// One scene on one device.
struct Run {
  std::string scene;
  std::string scene_version;
  Size size;
  std::string fault;  ///< What is wrong with its picture. Empty if the run is valid.
  std::optional<Fingerprint> fingerprint;
  std::string build_options;
  int register_cap = 0;
  bool is_wavefront = false;
  int frames = 0;
  std::uint64_t rays = 0;  ///< Per frame.
  Timing all_kernels;
  std::vector<KernelResult> kernels;  ///< The slowest first.

  /// Null if the run has none of that name.
  [[nodiscard]] const KernelResult* kernel(const std::string& name) const;
  [[nodiscard]] double mrays_per_second() const;
};

/// All that was measured on one device.
struct Results {
  DeviceInfo device;
  std::vector<Run> runs;
  std::vector<Probe> probes;

  /// The geometric mean of the scenes' millions of pixels a second. None if a run is invalid.
  [[nodiscard]] std::optional<double> score() const;
};

nlohmann::ordered_json to_json(const KernelResult& kernel);
nlohmann::ordered_json to_json(const Probe& probe);
/// A result file.
nlohmann::ordered_json to_json(const std::vector<Results>& all);

std::vector<Results> read_results(const std::filesystem::path& file);

/// What may explain a kernel's time, as labels and texts in a fixed order.
std::vector<std::pair<std::string, std::string>> traits_of(const KernelResult& kernel);

/// Such as "12 of 16 B, 3 of 4 B", or "unknown".
std::string to_string(const std::optional<Widths>& widths);

}  // namespace kerf::lab
