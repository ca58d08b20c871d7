#include "viewer/lab_job.hpp"

#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "io/json/value.hpp"
#include "lab/bench.hpp"
#include "util/files.hpp"
#include "util/os.hpp"
#include "util/spelling.hpp"

namespace kerf::viewer {

void LabJob::report(const std::function<void(LabFindings&)>& change) {
  with_findings(change);
  wake_();
}

void LabJob::start(const std::string& choice, std::function<void(const Device&, const lab::Progress&)> task) {
  thread_ = {};
  report([](LabFindings& findings) {
    findings.activity = "Opening the device";
    findings.failure.clear();
  });
  thread_ = std::jthread([this, choice, task = std::move(task)](const std::stop_token& stop) {
    const auto announce = [&](const std::string& activity) {
      report([&](LabFindings& findings) { findings.activity = activity; });
    };
    try {
      task(Device(choice), {.stop = stop, .on_activity = announce, .device_mutex = &device_mutex_});
    } catch (const std::exception& error) {
      if (!stop.stop_requested()) report([&](LabFindings& findings) { findings.failure = error.what(); });
    }
    announce("");
  });
}

void LabJob::sweep(const lab::Workload& workload, const DeviceOptions& options) {
  start(options.choice, [=, this](const Device& device, const lab::Progress& progress) {
    report([&](LabFindings& findings) {
      findings.swept_device = device.info();
      findings.sweep.clear();
      findings.tuning.reset();
      findings.tuning_file.clear();
    });
    const auto note = [&](const lab::Candidate& tried) {
      report([&](LabFindings& findings) { findings.sweep.push_back(tried); });
    };
    const auto tuning = lab::tune(device, workload, options, {.tries_builds = false, .on_candidate = note}, progress);
    report([&](LabFindings& findings) { findings.tuning = tuning; });
  });
}

void LabJob::explain(const lab::Workload& workload, const DeviceOptions& options) {
  start(options.choice, [=, this](const Device& device, const lab::Progress& progress) {
    const auto explanation = lab::explain(device, workload, options, progress);
    report([&](LabFindings& findings) { findings.explanation = explanation; });
  });
}

void LabJob::profile(const lab::Workload& workload, const DeviceOptions& options) {
  start(options.choice, [=, this](const Device& device, const lab::Progress& progress) {
    Renderer renderer({device}, *workload.compiled, options);
    const auto profile = lab::profile_scene(renderer, workload, progress);
    report([&](LabFindings& findings) { findings.profile = profile; });
  });
}

void LabJob::bench(const DeviceOptions& options) {
  start(options.choice, [=, this](const Device& device, const lab::Progress& progress) {
    std::vector<lab::Workload> workloads;
    for (const auto& name : lab::built_in_names())
      workloads.push_back(lab::built_in_workload(name, lab::kStandardSize));
    const auto results = lab::bench(device, workloads, options, {}, progress);
    report([&](LabFindings& findings) {
      findings.results = results;
      findings.result_file.clear();
    });
    const auto file =
        os::data_folder() / "results" /
        fmt::format("{}-{:%Y-%m-%d-%H%M%S}.json", slug(device.info().name), fmt::localtime(std::time(nullptr)));
    create_folder(file.parent_path());
    write_file(file, json_text(lab::to_json({results})));
    report([&](LabFindings& findings) { findings.result_file = file; });
  });
}

}  // namespace kerf::viewer
