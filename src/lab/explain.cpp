#include "lab/explain.hpp"

#include <algorithm>

#include "lab/bench.hpp"

namespace kerf::lab {
namespace {

constexpr Repeats kRepeats{3, 20, 500};

DevicePeaks measure_peaks(const Device& device, const Progress& progress) {
  const auto probes = run_probes(device, {"flops", "bandwidth", "launch"}, progress);
  const auto value_of = [&](const std::string& name) {
    const auto& probe = *std::ranges::find(probes, name, &Probe::name);
    if (!probe.refusal.empty()) progress.announce(fmt::format("The probe {} was not run: {}", name, probe.refusal));
    if (!probe.valid && probe.refusal.empty())
      fail("{} gave a wrong result for the {} probe", device.info().name, name);
    return probe.value;
  };
  return {value_of("flops"), value_of("bandwidth"), 1e-3 * value_of("launch")};
}

}  // namespace

Explanation explain(const Device& device, const Workload& workload, const DeviceOptions& options,
                    const Progress& progress) {
  progress.announce("Timing " + workload.name);
  Renderer renderer({device}, *workload.compiled, options);
  Explanation explanation{.device = device.info(), .run = measure(renderer, workload, kRepeats, progress)};
  explanation.programs = renderer.prepare(workload.view);
  progress.announce("Counting its work");
  explanation.profile = profile_scene(renderer, workload, progress);
  explanation.peaks = measure_peaks(device, progress);

  Trial usual;
  if (const auto tuning = tuning_for(device.info(), {.tuned = false, .kernel_folder = options.kernel_folder});
      tuning != renderer.tuning()) {
    progress.announce("Timing the default tuning");
    renderer.set_tuning([&](const DeviceInfo& /*device*/) -> const Tuning& { return tuning; });
    usual = run_trial(renderer, workload, kRepeats, progress);
  }
  for (const auto& kernel : explanation.run.kernels) {
    const auto roofline = roofline_of(kernel, workload, explanation.profile.work, explanation.peaks);
    const auto* const otherwise = usual.kernels.contains(kernel.name) ? &usual.kernels.at(kernel.name) : nullptr;
    explanation.diagnoses[kernel.name] = {roofline, advice_for(kernel, roofline, otherwise, explanation)};
  }
  return explanation;
}

}  // namespace kerf::lab
