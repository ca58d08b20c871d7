#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "support/scratch.hpp"

namespace kerf::test {

Process::Process(std::vector<std::string> words) {
  static int count = 0;
  out_ = write_scratch(fmt::format("process/{}.out", ++count), "");
  err_ = write_scratch(fmt::format("process/{}.err", count), "");
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out_.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err_.c_str(), O_WRONLY, 0);
  const int error = posix_spawnp(&pid_, argv[0], &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) fail("cannot start {}; `./run test` installs what the tests need", words[0]);
}

Process::~Process() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::string Process::output_so_far() const { return read_file(out_); }

Finished Process::wait() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out_), read_file(err_)};
}

Finished Process::stop() {
  kill(pid_, SIGTERM);
  return wait();
}

Finished run_kerf(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), KERF_PROGRAM);
  return Process(arguments).wait();
}

}  // namespace kerf::test
