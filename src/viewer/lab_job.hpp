#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "lab/explain.hpp"
#include "lab/tune.hpp"

namespace kerf::viewer {

/// The results of the measurements so far.
struct LabFindings {
  std::string activity;  ///< Empty if none is under way.
  std::string failure;
  DeviceInfo swept_device;
  std::vector<lab::Candidate> sweep;
  std::optional<lab::TuneReport> tuning;
  std::filesystem::path tuning_file;  ///< Once that has been kept.
  std::optional<lab::Explanation> explanation;
  std::optional<lab::SceneProfile> profile;
  std::optional<lab::Results> results;
  std::filesystem::path result_file;
};

/// Runs one measurement at a time in the background, on a renderer of its own.
class LabJob {
 public:
  /// `wake` is called from another thread when there is progress.
  LabJob(FairMutex& device_mutex, std::function<void()> wake) : device_mutex_(device_mutex), wake_(std::move(wake)) {}

  void sweep(const lab::Workload& workload, const DeviceOptions& options);
  void explain(const lab::Workload& workload, const DeviceOptions& options);
  void profile(const lab::Workload& workload, const DeviceOptions& options);
  /// The built-in scenes, into a new file in the user's data folder.
  void bench(const DeviceOptions& options);
  void cancel() { thread_.request_stop(); }

  /// Calls `use` with the findings, which do not change meanwhile. It must start no measurement.
  template <class Use>
  void with_findings(Use use) {
    const std::scoped_lock lock(mutex_);
    use(findings_);
  }

 private:
  void start(const std::string& choice, std::function<void(const Device&, const lab::Progress&)> task);
  void report(const std::function<void(LabFindings&)>& change);

  FairMutex& device_mutex_;
  std::function<void()> wake_;
  std::mutex mutex_;
  LabFindings findings_;
  std::jthread thread_;
};

}  // namespace kerf::viewer
