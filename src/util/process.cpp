#include "util/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "util/fail.hpp"

namespace kerf {

Process::Process(std::vector<std::string> words) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

  const auto out = folder_.path() / "out";
  const auto err = folder_.path() / "err";
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  // In a group of its own, a wrapper script can be killed with all that it has started. But the terminal's Ctrl-C does
  // not reach such a group, so it needs this process to clean up.
  const int own_group = cleans_up_on_signals() ? POSIX_SPAWN_SETPGROUP : 0;
  posix_spawnattr_setflags(&attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | own_group));

  const auto deferred = defer_signals();
  const int error = posix_spawnp(&pid_, argv[0], &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) fail("cannot start {}: {}", words[0], std::generic_category().message(error));
}

void Process::send(int signal) const {
  if (pid_ != 0) kill(cleans_up_on_signals() ? -pid_ : pid_, signal);
}

void Process::kill_and_reap() {
  const auto deferred = defer_signals();
  send(SIGKILL);
  if (pid_ != 0) waitpid(std::exchange(pid_, 0), nullptr, 0);
}

std::string Process::output_so_far() const { return read_file(folder_.path() / "out"); }

Finished Process::wait(const std::stop_token& stop) {
  {
    // The child is not reaped yet, so the callback cannot kill another process that took its number.
    const std::stop_callback on_stop(stop, [this] { send(SIGKILL); });
    siginfo_t ended{};
    while (waitid(P_PID, pid_, &ended, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  }
  const auto deferred = defer_signals();
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output_so_far(),
          read_file(folder_.path() / "err")};
}

Finished Process::stop() {
  send(SIGTERM);
  return wait();
}

}  // namespace kerf
