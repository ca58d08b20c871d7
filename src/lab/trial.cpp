#include "lab/trial.hpp"

#include <cmath>

#include "util/timing.hpp"

namespace kerf::lab {
namespace {

/// An idle GPU takes a moment to raise its clock.
constexpr double kWarmingShare = 0.1;
constexpr int kSmallestSide = 96;

/// Draws the same picture afresh each time.
class FrameRunner {
 public:
  FrameRunner(Renderer& renderer, const View& view, const Look& look, const Progress& progress)
      : renderer_(renderer),
        view_(view),
        look_(look),
        progress_(progress),
        pixels_(renderer.device(), size_t{4} * view.size.width * view.size.height) {
    renderer.prepare(view);
  }

  FrameReport draw(int samples = 1) {
    const auto lock = progress_.lock_device();
    renderer_.clear();
    auto report = *renderer_.draw(view_, {samples}, look_, {pixels_.bytes().data(), size_t{4} * view_.size.width});
    if (progress_.on_launch) std::ranges::for_each(report.launches, progress_.on_launch);
    return report;
  }

  Picture picture() {
    const auto* const first = reinterpret_cast<const std::uint8_t*>(pixels_.bytes().data());
    Picture picture{.size = view_.size, .pixels = {first, first + pixels_.bytes().size()}};
    renderer_.read_radiance(picture);
    return picture;
  }

 private:
  Renderer& renderer_;
  const View& view_;
  const Look& look_;
  const Progress& progress_;
  PinnedMemory pixels_;
};

std::map<std::string, KernelTiming> kernels_of(const FrameReport& frame) {
  // It is part of every frame, though a scene in which nothing moves never launches it.
  std::map<std::string, KernelTiming> kernels{{"transform_primitives", {}}};
  for (const auto& launch : frame.launches) {
    if (launch.work_items == 0) continue;
    const auto name = reported_name(launch.name);
    auto& kernel = kernels[name];
    kernel = {{kernel.median_ms + launch.milliseconds},
              launch.name == name ? launch.local_size : kernel.local_size,
              launch.work_items,
              kernel.launches + 1};
  }
  return kernels;
}

}  // namespace

Timing timing_of(std::vector<double> milliseconds) {
  const double middle = median(milliseconds);
  for (double& time : milliseconds) time = std::abs(time - middle);
  return {middle, 1.4826 * median(milliseconds)};
}

Trial run_trial(Renderer& renderer, const Workload& workload, const Repeats& repeats, const Progress& progress) {
  FrameRunner runner(renderer, workload.view, workload.look, progress);
  Stopwatch stopwatch;
  do {
    runner.draw();
  } while (stopwatch.milliseconds() < kWarmingShare * repeats.budget_ms);

  Trial trial;
  std::vector<double> totals;
  std::map<std::string, std::vector<double>> times;
  for (stopwatch.lap();
       trial.frames < repeats.least || (trial.frames < repeats.most && stopwatch.milliseconds() < repeats.budget_ms);
       ++trial.frames) {
    const auto frame = runner.draw();
    trial.rays = frame.rays;
    trial.kernels = kernels_of(frame);
    totals.push_back(frame.kernels());
    for (const auto& [name, kernel] : trial.kernels) times[name].push_back(kernel.median_ms);
  }
  trial.all_kernels = timing_of(totals);
  for (auto& [name, kernel] : trial.kernels) static_cast<Timing&>(kernel) = timing_of(times[name]);
  trial.picture = runner.picture();
  return trial;
}

Picture render_picture(Renderer& renderer, const View& view, int samples, const Look& look, const Progress& progress) {
  FrameRunner runner(renderer, view, look, progress);
  runner.draw(samples);
  return runner.picture();
}

Picture reference_picture(const Device& device, const Workload& workload, const Progress& progress) {
  Renderer renderer({device}, *workload.compiled, {});
  renderer.set_tuning([](const DeviceInfo& /*device*/) { return Tuning{.local_size = {}}; });
  return render_picture(renderer, workload.view, 1, workload.look, progress);
}

Workload shrunk_to(double milliseconds, Workload workload, Renderer& renderer, const Progress& progress) {
  const auto full = workload.view.size;
  auto& size = workload.view.size;
  int divisor = 1;
  while (std::min(full.width, full.height) / (2 * divisor) >= kSmallestSide) divisor *= 2;
  // From the smallest up, which costs a slow device the least.
  for (;; divisor /= 2) {
    size = {full.width / divisor, full.height / divisor};
    if (divisor == 1 || 4 * run_trial(renderer, workload, {1, 1, 0}, progress).all_kernels.median_ms > milliseconds) {
      return workload;
    }
  }
}

}  // namespace kerf::lab
