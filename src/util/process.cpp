#include "util/process.hpp"

#include <utility>

namespace kerf {

Process::Process(const std::vector<std::string>& words) {
  const auto deferred = defer_signals();
  id_ = os::spawn(words, folder_.path() / "out", folder_.path() / "err");
}

void Process::kill_and_reap() {
  const auto deferred = defer_signals();
  if (id_ == 0) return;
  os::terminate(id_, true);
  os::reap(std::exchange(id_, 0));
}

std::string Process::output_so_far() const { return read_file(folder_.path() / "out"); }

Finished Process::wait(const std::stop_token& stop) {
  {
    // The child is not reaped yet, so the callback cannot kill another process that took its id.
    const std::stop_callback on_stop(stop, [this] {
      if (id_ != 0) os::terminate(id_, true);
    });
    os::await_exit(id_);
  }
  const auto deferred = defer_signals();
  return {os::reap(std::exchange(id_, 0)), output_so_far(), read_file(folder_.path() / "err")};
}

Finished Process::stop() {
  if (id_ != 0) os::terminate(id_, false);
  return wait();
}

}  // namespace kerf
