#pragma once

#include <map>

#include "lab/progress.hpp"
#include "lab/workload.hpp"
#include "render/renderer.hpp"

namespace kerf::lab {

struct Timing {
  double median_ms = 0;
  double spread_ms = 0;  ///< A robust standard deviation: 1.48 times the median absolute deviation.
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

/// Repeated renders of one frame, for timing.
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

/// The reference image, rendered by the built-in kernels with no variant, option or local size.
Picture reference_picture(const Device& device, const Workload& workload, const Progress& progress);

/// The workload, halved in size until a frame takes no longer than that.
Workload shrunk_to(double milliseconds, Workload workload, Renderer& renderer, const Progress& progress);

}  // namespace kerf::lab
