#pragma once

#include <functional>
#include <mutex>
#include <stop_token>
#include <string>

#include "kerf/device.hpp"
#include "util/fail.hpp"
#include "util/fair_mutex.hpp"

namespace kerf::lab {

/// Progress and cancellation callbacks. Each may be empty.
struct Progress {
  std::stop_token stop;
  std::function<void(const std::string&)> on_activity;
  std::function<void(const Launch&)> on_launch;
  FairMutex* device_mutex =
      nullptr;  ///< Shared with the device's other users, so that no measurement includes their work.

  void announce(const std::string& activity) const {
    if (on_activity) on_activity(activity);
  }

  /// Locks the device for one piece of work. Throws if the measurement has been cancelled.
  [[nodiscard]] std::unique_lock<FairMutex> lock_device() const {
    throw_if_stopped(stop);
    return device_mutex != nullptr ? std::unique_lock(*device_mutex) : std::unique_lock<FairMutex>();
  }
};

}  // namespace kerf::lab
