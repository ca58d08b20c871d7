#pragma once

#include <map>

#include "lab/progress.hpp"
#include "lab/workload.hpp"
#include "render/renderer.hpp"

namespace kerf::lab {

struct Timing {
  double median_ms = 0;
  double spread_ms = 0;  ///< A standard deviation that outliers do not move: 1.48 median absolute deviations.
};

Timing timing_of(std::vector<double> milliseconds);

/// How many frames to time: at least so many, and more while there is time.
struct Repeats {
  int least = 3;
  int most = 50;
  double budget_ms = 2000;
};

/// Of one kernel. Its time is that of all its launches in a frame.
struct KernelTiming : Timing {
  LocalSize local_size;
  size_t work_items = 0;
  int launches = 0;
};

/// One frame, drawn again and again.
struct Trial {
  int frames = 0;
  std::uint64_t rays = 0;
  Timing all_kernels;
  std::map<std::string, KernelTiming> kernels;
  Picture picture;  ///< The last.
};

/// Warms up first. Throws if the kernels do not compile or run.
Trial run_trial(Renderer& renderer, const Workload& workload, const Repeats& repeats, const Progress& progress);

/// One frame with so many samples, untimed.
Picture render_picture(Renderer& renderer, const View& view, int samples, const Look& look, const Progress& progress);

/// By the binary's own kernels, with no variant, option or local size of ours: what the others' pictures must match.
Picture reference_picture(const Device& device, const Workload& workload, const Progress& progress);

/// The workload, at half its size for as long as a frame takes more than that.
Workload shrunk_to(double milliseconds, Workload workload, Renderer& renderer, const Progress& progress);

}  // namespace kerf::lab
