#include "util/signals.hpp"

#include <csignal>
#include <thread>

namespace kerf {
namespace {

struct SignalState {
  std::recursive_mutex mutex;
  std::list<std::function<void()>> cleanups;
  bool is_active = false;
};

SignalState& signal_state() {
  // Never destroyed: a signal may come while the process exits.
  static auto* const state = new SignalState;
  return *state;
}

void await_signal(sigset_t signals) {
  int signal = 0;
  sigwait(&signals, &signal);
  // Held to the end, so that no other thread starts anything new, or takes a killed child for a failure.
  const auto lock = defer_signals();
  for (const auto& cleanup : signal_state().cleanups) cleanup();
  std::signal(signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(signal);
}

}  // namespace

void clean_up_on(const std::vector<int>& signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&set, signal);
  }
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
  signal_state().is_active = true;
  std::thread(await_signal, set).detach();
}

bool cleans_up_on_signals() { return signal_state().is_active; }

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
