#pragma once

#include <functional>
#include <mutex>
#include <stop_token>
#include <string>

#include "kerf/device.hpp"
#include "util/fail.hpp"
#include "util/fair_mutex.hpp"

namespace kerf::lab {

/// Whoever waits for a long measurement. Any part may be left out.
struct Progress {
  std::stop_token stop;
  std::function<void(const std::string&)> on_activity;
  std::function<void(const Launch&)> on_launch;
  FairMutex* device_mutex = nullptr;  ///< Shared with others who use the device, so that no time includes their work.

  void announce(const std::string& activity) const {
    if (on_activity) on_activity(activity);
  }

  /// To be held for each piece of work on the device. Throws if the measurement has been stopped.
  [[nodiscard]] std::unique_lock<FairMutex> lock_device() const {
    throw_if_stopped(stop);
    return device_mutex != nullptr ? std::unique_lock(*device_mutex) : std::unique_lock<FairMutex>();
  }
};

}  // namespace kerf::lab
