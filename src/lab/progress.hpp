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
struct Supervisor {
  std::stop_token stop;
  std::function<void(const std::string&)> on_activity;
  std::function<void(const Launch&)> on_launch;
  Turns* turns = nullptr;  ///< Shared with others who use the device, so that no time includes their work.

  void announce(const std::string& activity) const {
    if (on_activity) on_activity(activity);
  }

  /// To be held for each piece of work on the device. Throws if the measurement has been stopped.
  [[nodiscard]] std::unique_lock<Turns> take_turn() const {
    throw_if_stopped(stop);
    return turns != nullptr ? std::unique_lock(*turns) : std::unique_lock<Turns>();
  }
};

}  // namespace kerf::lab
