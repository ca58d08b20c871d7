#include "lab/tune.hpp"

#include <fmt/ranges.h>

#include <tbb/parallel_for_each.h>
#include <algorithm>
#include <limits>

#include "device/local_size.hpp"

namespace kerf::lab {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();
constexpr double kAffordableMilliseconds = 150;
constexpr Repeats kQuickRepeats{3, 7, 40};
constexpr int kFinalRounds = 3;
/// A smaller gain is noise, or holds for this scene alone.
constexpr double kWorthwhile = 0.98;
/// Another scene may need more registers, and then a larger group of `trace` might not launch.
constexpr size_t kSafeGroup = 256;

std::vector<BuildConfig> variations_of(const BuildConfig& build, const DeviceInfo& device,
                                       std::vector<std::string> options) {
  std::vector<BuildConfig> builds;
  const auto vary = [&](auto field, const auto& values) {
    for (const auto& value : values) {
      if (build.*field != value) builds.emplace_back(build).*field = value;
    }
  };
  if (is_nvidia(device)) {
    vary(&BuildConfig::register_cap, std::array{0, 48, 56, 64, 72, 80, 96, 128});
    vary(&BuildConfig::inline_ptx, std::array{false, true});
  }
  vary(&BuildConfig::lockstep, std::array{false, true});
  if (device.type != DeviceType::cpu) vary(&BuildConfig::wavefront, std::array{false, true});
  if (build.lockstep) vary(&BuildConfig::patience, std::array{3, 5, 8});
  // Options that reorder arithmetic or assume it finite are left out: one picture cannot show that no ray would leak.
  options.insert(options.end(), {"", "-cl-no-signed-zeros"});
  vary(&BuildConfig::options, options);
  return builds;
}

const Candidate& first_of_the_fastest(const std::vector<Candidate>& finalists) {
  const auto time_of = [](const Candidate& each) {
    return work_items(each.tuning.local_size) > kSafeGroup ? kInfinite : each.all_kernels_ms();
  };
  const double fastest = time_of(std::ranges::min(finalists, {}, time_of));
  return *std::ranges::find_if(finalists,
                               [&](const Candidate& each) { return kWorthwhile * time_of(each) <= fastest; });
}

class Search {
 public:
  Search(const Device& device, const Workload& workload, const DeviceOptions& start, const TuneOptions& options,
         const Progress& progress)
      : device_(device),
        options_(options),
        progress_(progress),
        renderer_({device}, *workload.compiled, start),
        start_(renderer_.tuning()),
        workload_(options.may_shrink ? affordable(workload) : workload),
        reference_(reference_picture(device, workload_, progress)) {}

  TuneReport run() {
    auto best = with_best_local_sizes(usable(start_) ? start_.build : fallback().build);
    if (options_.tries_builds) {
      const auto first = best.build;
      best.build = best_build(best);
      if (best.build.register_cap != first.register_cap) best = with_best_local_sizes(best.build);
    }
    auto drivers = Tuning{fallback().build, {}};
    drivers.build.register_cap = 0;
    // The default stays unless it is clearly beaten; after it, the current tuning is preferred.
    const auto finalists = time_finalists({fallback(), start_, best, drivers});
    const auto& winner = first_of_the_fastest(finalists);
    if (!winner.fault.empty()) fail("no tuning draws the right picture: {}", winner.fault);
    return {workload_.view.size, std::move(candidates_), winner, finalists[1], finalists[3]};
  }

 private:
  [[nodiscard]] Tuning fallback() const {
    auto tuning = default_tuning(device_.info());
    tuning.build.kernel_folder = start_.build.kernel_folder;
    return tuning;
  }

  Workload affordable(const Workload& workload) {
    use(fallback());
    return shrunk_to(kAffordableMilliseconds, workload, renderer_, progress_);
  }

  void use(const Tuning& tuning) {
    renderer_.set_tuning([&](const DeviceInfo& /*device*/) { return tuning; });
  }

  Candidate attempt(const Tuning& tuning) {
    try {
      use(tuning);
      const auto trial = run_trial(renderer_, workload_, kQuickRepeats, progress_);
      const auto fault = find_mismatch(trial.picture, reference_);
      return {tuning, fault.empty() ? "" : "wrong picture: " + fault, trial.kernels};
    } catch (const Error& error) {
      if (progress_.stop.stop_requested()) throw;
      return {tuning, error.what()};
    }
  }

  Candidate consider(const Tuning& tuning) {
    candidates_.push_back(attempt(tuning));
    if (options_.on_candidate) options_.on_candidate(candidates_.back());
    return candidates_.back();
  }

  bool usable(const Tuning& tuning) { return consider(tuning).fault.empty(); }

  /// All kernels try each size in the same frame, and each keeps its fastest.
  Tuning with_best_local_sizes(const BuildConfig& build) {
    progress_.announce("Trying local sizes with " + describe(build, device_.info()));
    const auto usual = consider({build});
    std::vector sweep{usual};
    for (const auto size : local_sizes_for(device_.info())) {
      if (size != usual.tuning.local_size) sweep.push_back(consider({build, size}));
    }
    Tuning best{build};
    for (const auto& [kernel, timing] : usual.kernels) {
      if (timing.local_size.y == 0) continue;  // It has a 1D shape of its own.
      const auto time_of = [&name = kernel](const Candidate& each) {
        return name == "trace" && work_items(each.tuning.local_size) > kSafeGroup ? kInfinite : each.milliseconds(name);
      };
      const auto& fastest = *std::ranges::min_element(sweep, {}, time_of);
      best.local_sizes[kernel] = (time_of(fastest) < kWorthwhile * time_of(usual) ? fastest : usual).tuning.local_size;
    }
    best.local_size = best.local_size_of("trace");
    best.local_sizes.erase("trace");
    return best;
  }

  /// Greedy search: takes the change that gains the most, and then any other that still gains.
  BuildConfig best_build(Tuning tuning) {
    const BuildConfig origin = tuning.build;
    const auto builds = variations_of(origin, device_.info(), options_.build_options);
    compile_all(builds);
    progress_.announce("Trying them");
    double to_beat = consider(tuning).milliseconds();
    std::vector<Candidate> gains;
    for (const auto& build : builds) {
      tuning.build = build;
      if (auto tried = consider(tuning); tried.milliseconds() < kWorthwhile * to_beat)
        gains.push_back(std::move(tried));
    }
    std::ranges::sort(gains, {}, [](const Candidate& each) { return each.milliseconds(); });
    BuildConfig best = origin;
    for (const auto& gain : gains) {
      tuning.build = merged(best, origin, gain.tuning.build);
      if (tuning.build == best) continue;
      const double time = best == origin ? gain.milliseconds() : consider(tuning).milliseconds();
      if (time < kWorthwhile * to_beat) std::tie(best, to_beat) = std::pair(tuning.build, time);
    }
    return best;
  }

  /// A three-way merge: applies the changes from `origin` to `changed` to `build`, whose own changes win.
  static BuildConfig merged(BuildConfig build, const BuildConfig& origin, const BuildConfig& changed) {
    const auto merge = [&](auto... fields) {
      ((build.*fields = (build.*fields == origin.*fields ? changed : build).*fields), ...);
    };
    merge(&BuildConfig::lockstep, &BuildConfig::patience, &BuildConfig::inline_ptx, &BuildConfig::register_cap,
          &BuildConfig::options, &BuildConfig::wavefront);
    return build;
  }

  /// Fills the cache on all cores.
  void compile_all(const std::vector<BuildConfig>& builds) {
    progress_.announce(fmt::format("Compiling {} builds", builds.size()));
    tbb::parallel_for_each(builds, [&](const BuildConfig& build) {
      try {
        if (!progress_.stop.stop_requested())
          Program(tracing_program(device_, build, features_of(*workload_.compiled), workload_.view));
      } catch (const Error&) {
        return;  // The error is reported by its trial.
      }
    });
  }

  /// The minimum of many noisy times is biased low, so the finalists are timed again. Each keeps its median round.
  std::vector<Candidate> time_finalists(const std::vector<Tuning>& tunings) {
    progress_.announce("Timing the best again");
    std::vector<std::vector<Candidate>> rounds(tunings.size());
    for (int round = 0; round < kFinalRounds; ++round) {
      for (size_t i = 0; i < tunings.size(); ++i) rounds[i].push_back(attempt(tunings[i]));
    }
    std::vector<Candidate> middles;
    for (auto& each : rounds) {
      std::ranges::sort(each, {}, &Candidate::all_kernels_ms);
      middles.push_back(each[each.back().fault.empty() ? kFinalRounds / 2 : kFinalRounds - 1]);
    }
    return middles;
  }

  const Device& device_;
  const TuneOptions& options_;
  const Progress& progress_;
  Renderer renderer_;
  Tuning start_;
  Workload workload_;
  Picture reference_;
  std::vector<Candidate> candidates_;
};

}  // namespace

double Candidate::milliseconds(const std::string& kernel) const {
  return fault.empty() && kernels.contains(kernel) ? kernels.at(kernel).median_ms : kInfinite;
}

double Candidate::all_kernels_ms() const {
  double total = fault.empty() ? 0 : kInfinite;
  for (const auto& [name, timing] : kernels) total += timing.median_ms;
  return total;
}

std::vector<LocalSize> local_sizes_for(const DeviceInfo& device) {
  const size_t most = std::min<size_t>(device.max_work_group_size, device.type == DeviceType::cpu ? kSafeGroup : 1024);
  std::vector<LocalSize> sizes{{}};
  for (const int y : {0, 1, 2, 4, 8, 16, 32}) {
    for (int x = 4; x <= 256; x *= 2) {
      if (work_items({x, y}) >= 16 && work_items({x, y}) <= most) sizes.push_back({x, y});
    }
  }
  return sizes;
}

TuneReport tune(const Device& device, const Workload& workload, const DeviceOptions& start, const TuneOptions& options,
                const Progress& progress) {
  progress.announce("Compiling");
  return Search(device, workload, start, options, progress).run();
}

std::string describe_against(const Candidate& other, const Candidate& best) {
  if (!other.fault.empty()) return "is rejected";
  const double ratio = other.all_kernels_ms() / best.all_kernels_ms();
  return kWorthwhile * ratio <= 1 ? "is about as fast" : fmt::format("takes {:.2f} times as long", ratio);
}

std::string describe(const BuildConfig& build, const DeviceInfo& device) {
  const auto usual = default_tuning(device).build;
  std::vector<std::string> words;
  if (build.register_cap != usual.register_cap) {
    words.push_back(build.register_cap == 0 ? "no register cap" : fmt::format("register cap {}", build.register_cap));
  }
  if (build.lockstep != usual.lockstep) words.emplace_back(build.lockstep ? "steps in lockstep" : "steps by branches");
  if (build.wavefront != usual.wavefront) words.emplace_back(build.wavefront ? "wavefront" : "megakernel");
  if (build.patience != usual.patience) words.push_back(fmt::format("patience {}", build.patience));
  if (build.inline_ptx != usual.inline_ptx) words.emplace_back("no inline PTX");
  if (!build.options.empty()) words.push_back(build.options);
  return words.empty() ? "the default build" : fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace kerf::lab
