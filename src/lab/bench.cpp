#include "lab/bench.hpp"

#include <algorithm>
#include <future>

#include "device/inspection.hpp"
#include "device/occupancy.hpp"

namespace kerf::lab {
namespace {

Fingerprint take_fingerprint(Renderer& renderer, const Workload& workload, const Progress& progress) {
  auto view = workload.view;
  view.size = kFingerprintSize;
  view.denoise = false;
  return fingerprint_of(render_picture(renderer, view, kFingerprintSamples, {}, progress));
}

}  // namespace

Run measure(Renderer& renderer, const Workload& workload, const Repeats& repeats, const Progress& progress) {
  // Both builds compile at once, and the device is quiet again before anything is timed.
  auto reference_job = std::async(std::launch::async, [&] {
    return reference_picture(renderer.device(), workload, {progress.stop, {}, {}, progress.device_mutex});
  });
  ProgramFacts facts;
  for (const auto& program : renderer.prepare(workload.view)) facts.merge(inspect(renderer.device(), program));
  const auto reference = reference_job.get();

  const auto trial = run_trial(renderer, workload, repeats, progress);
  const auto& build = renderer.tuning().build;
  Run run{.scene = workload.name,
          .scene_version = workload.version,
          .size = workload.view.size,
          .fault = find_mismatch(trial.picture, reference),
          .build_options = compiler_options(build, renderer.device().info()),
          .register_cap = build.register_cap,
          .is_wavefront = facts.contains("shade"),
          .frames = trial.frames,
          .rays = trial.rays,
          .all_kernels = trial.all_kernels};
  // A driver might get both builds wrong.
  if (workload.fingerprint) {
    run.fingerprint = take_fingerprint(renderer, workload, progress);
    if (run.fault.empty()) run.fault = find_mismatch(*run.fingerprint, *workload.fingerprint);
  }
  for (const auto& [name, timing] : trial.kernels) {
    auto& kernel = run.kernels.emplace_back(KernelResult{timing, name, facts[name]});
    kernel.facts.occupancy = occupancy_of(kernel.facts, kernel.local_size);
  }
  std::ranges::stable_sort(run.kernels, std::greater(), &Timing::median_ms);
  return run;
}

Results bench(const Device& device, const std::vector<Workload>& workloads, const DeviceOptions& options,
              const Repeats& repeats, const Progress& progress) {
  Results results{device.info()};
  for (const auto& workload : workloads) {
    progress.announce(fmt::format("Timing {} on {}", workload.name, device.info().name));
    Renderer renderer({device}, *workload.compiled, options);
    results.runs.push_back(measure(renderer, workload, repeats, progress));
  }
  results.probes = run_probes(device, {"bandwidth", "flops", "launch", "readback", "loads"}, progress);
  return results;
}

}  // namespace kerf::lab
