#pragma once

#include <functional>
#include <stop_token>

namespace kerf::solid {

/// How a caller follows long work, and ends it.
struct Monitor {
  std::stop_token stop;
  std::function<void(double)> on_progress;  ///< From 0 to 1. It is called from any thread, but from one at a time.
};

}  // namespace kerf::solid
