// Cleanup on a terminating signal, so that no child process, temporary folder or partial file is left.
#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <mutex>

namespace kerf {

/// From now on a terminating signal runs the cleanups, newest first. See `os::on_termination`.
void clean_up_on_signals(bool has_window);

/// If the process is still there after that long, the cleanups run and it ends with status 0, whatever its threads do.
void exit_within(std::chrono::milliseconds grace);

/// Holding the lock delays that cleanup.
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
