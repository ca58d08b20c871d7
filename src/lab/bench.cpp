#include "lab/bench.hpp"

#include <algorithm>
#include <future>

#include "device/inspection.hpp"
#include "device/occupancy.hpp"

namespace kerf::lab {
namespace {

Fingerprint take_fingerprint(Renderer& renderer, const Workload& workload, const Supervisor& supervisor) {
  auto view = workload.view;
  view.size = kFingerprintSize;
  view.denoise = false;
  return fingerprint_of(picture_of(renderer, view, kFingerprintSamples, {}, supervisor));
}

}  // namespace

Run measure(Renderer& renderer, const Workload& workload, const Repeats& repeats, const Supervisor& supervisor) {
  // Both builds compile at once, and the device is quiet again before anything is timed.
  auto plain = std::async(std::launch::async, [&] {
    return plain_picture(renderer.device(), workload, {supervisor.stop, {}, {}, supervisor.turns});
  });
  ProgramFacts facts;
  for (const auto& program : renderer.prepare(workload.view)) facts.merge(inspect(renderer.device(), program));
  const auto reference = plain.get();

  const auto trial = run_trial(renderer, workload, repeats, supervisor);
  const auto& build = renderer.tuning().build;
  Run run{.scene = workload.name,
          .scene_version = workload.version,
          .size = workload.view.size,
          .fault = fault_in(trial.picture, reference),
          .build_options = compiler_options(build, renderer.device().info()),
          .register_cap = build.register_cap,
          .frames = trial.frames,
          .rays = trial.rays,
          .all_kernels = trial.all_kernels};
  // A driver might get both builds wrong.
  if (workload.fingerprint) {
    run.fingerprint = take_fingerprint(renderer, workload, supervisor);
    if (run.fault.empty()) run.fault = fault_in(*run.fingerprint, *workload.fingerprint);
  }
  for (const auto& [name, timing] : trial.kernels) {
    auto& kernel = run.kernels.emplace_back(KernelResult{timing, name, facts[name]});
    kernel.facts.occupancy = occupancy_of(kernel.facts, kernel.local_size);
  }
  std::ranges::stable_sort(run.kernels, std::greater(), &Timing::median_ms);
  return run;
}

Results bench(const Device& device, const std::vector<Workload>& workloads, const DeviceOptions& options,
              const Repeats& repeats, const Supervisor& supervisor) {
  Results results{device.info()};
  for (const auto& workload : workloads) {
    supervisor.announce(fmt::format("Timing {} on {}", workload.name, device.info().name));
    Renderer renderer({device}, *workload.flat, options);
    results.runs.push_back(measure(renderer, workload, repeats, supervisor));
  }
  results.probes = run_probes(device, {"bandwidth", "flops", "launch", "readback", "loads"}, supervisor);
  return results;
}

}  // namespace kerf::lab
