#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lab/probes.hpp"
#include "lab/workload.hpp"

namespace kerf::cli {

/// What `bench`, `tune` and `explain` measure.
struct BenchmarkTarget {
  std::vector<std::string> files;  ///< Or the names of built-in scenes.
  LoadOptions load;
  DeviceOptions device;
  std::optional<Size> size;
  std::optional<Mode> mode;
  std::optional<int> bounces;
  bool denoise = false;

  /// Each file; with none, those built-in scenes.
  [[nodiscard]] std::vector<lab::Workload> workloads(const std::vector<std::string>& by_default) const;
};

struct BenchCommand {
  BenchmarkTarget target;
  std::optional<int> frames;
  std::filesystem::path output;
  std::filesystem::path timeline;
  bool json = false;
};

struct CompareCommand {
  std::vector<std::filesystem::path> files;
  double threshold_percent = 3;
  std::filesystem::path html;
  bool fail_on_regression = false;
  bool json = false;
};

struct TuneCommand {
  BenchmarkTarget target;
  std::vector<std::string> build_options;
  bool local_sizes_only = false;
  bool dry_run = false;
  bool json = false;
};

struct ExplainCommand {
  BenchmarkTarget target;
  std::filesystem::path dump;
  bool json = false;
};

struct ProbeCommand {
  std::vector<std::string> names;
  std::string device;
  bool json = false;
};

/// Warns about each probe that the driver refused.
void print_refusals(const std::vector<lab::Probe>& probes);

// Each throws `Error`.
void run(const BenchCommand& command);
void run(const CompareCommand& command);
void run(const TuneCommand& command);
void run(const ExplainCommand& command);
void run(const ProbeCommand& command);

}  // namespace kerf::cli
