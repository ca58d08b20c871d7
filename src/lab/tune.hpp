#pragma once

#include "lab/trial.hpp"

namespace kerf::lab {

/// A tuning that was tried.
struct Candidate {
  Tuning tuning;
  std::string fault;  ///< Why it was rejected: it did not compile or run, or its picture is wrong.
  std::map<std::string, KernelTiming> kernels;

  /// Infinite for one that was rejected.
  [[nodiscard]] double milliseconds(const std::string& kernel = "trace") const;
  [[nodiscard]] double all_kernels_ms() const;
};

struct TuneOptions {
  bool may_shrink = true;  ///< The image size, which is reduced on a slow device.
  bool tries_builds = true;
  std::vector<std::string> build_options;  ///< Build options to try besides kerf's own.
  std::function<void(const Candidate&)> on_candidate;
};

struct TuneReport {
  Size size;
  std::vector<Candidate> candidates;
  // These were timed again at the end, interleaved.
  Candidate best;
  Candidate start;
  Candidate drivers_choice;  ///< The driver's local size, and the compiler's choice of registers.
};

/// The 1D and 2D shapes that a sweep tries, and the driver's choice.
std::vector<LocalSize> local_sizes_for(const DeviceInfo& device);

/// Searches from the tuning that the options give. It stores nothing.
TuneReport tune(const Device& device, const Workload& workload, const DeviceOptions& start, const TuneOptions& options,
                const Progress& progress);

/// Such as "takes 1.60 times as long".
std::string describe_against(const Candidate& other, const Candidate& best);

/// How a build differs from the device's default, in words.
std::string describe(const BuildConfig& build, const DeviceInfo& device);

}  // namespace kerf::lab
