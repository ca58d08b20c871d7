#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace kerf::test {

struct Finished {
  int status;  ///< 128 plus the signal, if one ended it.
  std::string out, err;
};

/// A child process, which is killed if it is still running at the end.
class Process {
 public:
  explicit Process(std::vector<std::string> words);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] std::string output_so_far() const;
  Finished wait();
  /// Asks it to end, and waits.
  Finished stop();

 private:
  std::filesystem::path out_, err_;
  pid_t pid_ = 0;
};

Finished run_kerf(std::vector<std::string> arguments);

}  // namespace kerf::test
