#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <thread>

#include <pthread.h>
#include <future>
#include <sstream>
#include "util/fail.hpp"
#include "util/os.hpp"

namespace kerf::os {
namespace fs = std::filesystem;
namespace {

/// In a process group of its own, a wrapper script can be killed with all that it has started. But the terminal's
/// Ctrl-C does not reach such a group, so children get one only if this process cleans up on signals.
bool children_lead_groups = false;

/// By the XDG base directory specification.
fs::path user_folder(const char* variable, const char* under_home) {
  const char* chosen = std::getenv(variable);
  if (chosen != nullptr && chosen[0] == '/') return fs::path(chosen) / "kerf";
  return home_folder().empty() ? fs::path() : home_folder() / under_home / "kerf";
}

}  // namespace

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  return home != nullptr ? home : "";
}

fs::path cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }
fs::path config_folder() { return user_folder("XDG_CONFIG_HOME", ".config"); }
fs::path data_folder() { return user_folder("XDG_DATA_HOME", ".local/share"); }

std::vector<fs::path> path_list(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream items(value != nullptr ? value : "");
  std::vector<fs::path> paths;
  for (std::string item; std::getline(items, item, ':');) {
    if (!item.empty()) paths.emplace_back(item);
  }
  return paths;
}

std::vector<fs::path> openscad_library_folders() {
  auto folders = path_list("OPENSCADPATH");
  if (!home_folder().empty()) folders.push_back(home_folder() / ".local/share/OpenSCAD/libraries");
  folders.insert(folders.end(), {"/usr/local/share/openscad/libraries", "/usr/share/openscad/libraries",
                                 "/usr/share/openscad-nightly/libraries"});
  return folders;
}

fs::path find_program(const std::string& name) {
  for (const auto& folder : path_list("PATH")) {
    if (::access((folder / name).c_str(), X_OK) == 0) return folder / name;
  }
  return {};
}

fs::path own_program() { return "/proc/self/exe"; }

std::error_code check_access(const fs::path& file, Access access) {
  return {::access(file.c_str(), access == Access::read ? R_OK : W_OK) == 0 ? 0 : errno, std::generic_category()};
}

fs::path create_private_folder(const fs::path& parent) {
  auto name = fs::absolute(parent / "kerf-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) fail("{}: cannot write: {}", name, std::generic_category().message(errno));
  return name;
}

ProcessId spawn(std::vector<std::string> words, const fs::path& out, const fs::path& err) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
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
  const int own_group = children_lead_groups ? POSIX_SPAWN_SETPGROUP : 0;
  posix_spawnattr_setflags(&attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | own_group));

  pid_t process = 0;
  const int error = posix_spawnp(&process, argv[0], &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) fail("cannot start {}: {}", words[0], std::generic_category().message(error));
  return process;
}

void launch(std::vector<std::string> words) {
  std::thread(reap, spawn(std::move(words), "/dev/null", "/dev/null")).detach();
}

void terminate(ProcessId process, bool force) {
  kill(static_cast<pid_t>(children_lead_groups ? -process : process), force ? SIGKILL : SIGTERM);
}

void await_exit(ProcessId process) {
  siginfo_t ended{};
  while (waitid(P_PID, process, &ended, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
}

int reap(ProcessId process) {
  int status = 0;
  waitpid(static_cast<pid_t>(process), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void on_termination(bool has_window, std::function<void()> cleanup) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : has_window ? std::vector{SIGHUP, SIGQUIT} : std::vector{SIGHUP, SIGQUIT, SIGINT, SIGTERM}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  children_lead_groups = true;
  std::thread([signals, cleanup = std::move(cleanup)] {
    int signal = 0;
    sigwait(&signals, &signal);
    cleanup();
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(signal);
  }).detach();
}

void guard_standard_streams() {
  // A closed descriptor would go to the next file that is opened, which would then get the messages. Standard output
  // gets one that cannot be written, so that losing a result is still an error.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) == -1) open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  }
  for (const int signal : {SIGXFSZ, SIGPIPE}) std::signal(signal, SIG_IGN);
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

void set_default_environment(const char* name, const std::string& value) { setenv(name, value.c_str(), 0); }

void run_with_stack(size_t bytes, const std::function<void()>& work) {
  using Task = std::packaged_task<void()>;
  Task task(work);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  const auto start = [](void* argument) -> void* {
    (*static_cast<Task*>(argument))();
    return nullptr;
  };
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) fail("cannot start a thread: {}", std::generic_category().message(error));
  pthread_join(thread, nullptr);
  task.get_future().get();
}

size_t exchange_default_stack(size_t bytes) {
  pthread_attr_t attributes;
  pthread_getattr_default_np(&attributes);
  size_t before = 0;
  pthread_attr_getstacksize(&attributes, &before);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  return before;
}

void prefer_huge_pages(void* memory, size_t bytes) {
  if (std::align(kHugePageBytes, kHugePageBytes, memory, bytes) != nullptr)
    madvise(memory, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
}

void* allocate_huge_pages(size_t bytes) {
  const size_t padded = (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
  void* memory = std::aligned_alloc(kHugePageBytes, padded);
  if (memory != nullptr) prefer_huge_pages(memory, padded);
  return memory;
}

void free_huge_pages(void* memory) { std::free(memory); }

}  // namespace kerf::os
