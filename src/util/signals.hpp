// Ending on a signal without leaving child processes, temporary folders or half-written files behind.
#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <vector>

namespace kerf {

/// From now on each of these signals runs the cleanups, newest first, and then ends the process as it would have.
/// One that is ignored stays so. Call it once, before any thread is started.
void clean_up_on(const std::vector<int>& signals);
bool cleans_up_on_signals();

/// Such a signal waits for as long as the lock is held.
[[nodiscard]] std::unique_lock<std::recursive_mutex> defer_signals();

/// Registers a cleanup for as long as it lives. It runs only on a signal, and on another thread.
class SignalCleanup {
 public:
  explicit SignalCleanup(std::function<void()> action);
  ~SignalCleanup();
  SignalCleanup(const SignalCleanup&) = delete;
  SignalCleanup& operator=(const SignalCleanup&) = delete;

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace kerf
