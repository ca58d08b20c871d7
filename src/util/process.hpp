#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "util/files.hpp"
#include "util/os.hpp"

namespace kerf {

struct Finished {
  int status = 0;  ///< 128 plus the signal, if one ended it.
  std::string out, err;
};

/// A child process, found on PATH and started without a shell. It is killed if it is still running at the end, or
/// when a signal ends this process.
class Process {
 public:
  explicit Process(const std::vector<std::string>& words);
  ~Process() { kill_and_reap(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] std::string output_so_far() const;

  /// Waits for it to exit, and kills it if a stop is requested meanwhile.
  Finished wait(const std::stop_token& stop = {});

  /// Asks it to end, and waits.
  Finished stop();

 private:
  void kill_and_reap();

  TemporaryFolder folder_;
  os::ProcessId id_ = 0;
  SignalCleanup on_signal_{[this] { kill_and_reap(); }};
};

}  // namespace kerf
