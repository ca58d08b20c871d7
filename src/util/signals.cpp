#include "util/signals.hpp"

#include <cstdlib>
#include <thread>

#include "util/os.hpp"

namespace kerf {
namespace {

struct SignalState {
  std::recursive_mutex mutex;
  std::list<std::function<void()>> cleanups;
};

SignalState& signal_state() {
  // Never destroyed: a signal may come while the process exits.
  static auto* const state = new SignalState;
  return *state;
}

void run_cleanups() {
  // Never unlocked, so that no other thread starts anything new, or takes a killed child for a failure.
  signal_state().mutex.lock();
  for (const auto& cleanup : signal_state().cleanups) cleanup();
}

}  // namespace

void clean_up_on_signals(bool has_window) { os::on_termination(has_window, run_cleanups); }

void exit_within(std::chrono::milliseconds grace) {
  std::thread([grace] {
    std::this_thread::sleep_for(grace);
    run_cleanups();
    std::_Exit(0);
  }).detach();
}

std::unique_lock<std::recursive_mutex> defer_signals() { return std::unique_lock(signal_state().mutex); }

SignalCleanup::SignalCleanup(std::function<void()> action) {
  const auto lock = defer_signals();
  signal_state().cleanups.push_front(std::move(action));
  entry_ = signal_state().cleanups.begin();
}

SignalCleanup::~SignalCleanup() {
  const auto lock = defer_signals();
  signal_state().cleanups.erase(entry_);
}

}  // namespace kerf
