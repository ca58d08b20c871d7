#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <future>
#include <thread>

#include "util/fail.hpp"
#include "util/files.hpp"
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

fs::path absolute(const fs::path& path) { return fs::absolute(path); }
fs::path lexically_normal(const fs::path& path) { return path.lexically_normal(); }

fs::path canonical(const fs::path& path) {
  std::error_code error;
  const auto whole = fs::absolute(path.empty() ? "." : path);
  const auto resolved = fs::weakly_canonical(whole, error);
  return error ? whole.lexically_normal() : resolved;
}

bool is_absolute(const fs::path& path) { return path.is_absolute(); }

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  return home != nullptr ? home : "";
}

fs::path cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }
fs::path config_folder() { return user_folder("XDG_CONFIG_HOME", ".config"); }
fs::path data_folder() { return user_folder("XDG_DATA_HOME", ".local/share"); }

std::vector<Place> usual_places() {
  std::vector<Place> places;
  for (const std::string name : {"Home", "Desktop", "Documents", "Downloads"}) {
    const auto folder = name == "Home" ? home_folder() : home_folder() / name;
    if (std::error_code ignored; folder.is_absolute() && fs::is_directory(folder, ignored))
      places.push_back({name, folder});
  }
  places.push_back({"Computer", "/"});
  return places;
}

std::vector<fs::path> path_list(const char* variable) { return split_paths(std::getenv(variable), ':'); }

std::vector<fs::path> openscad_library_folders() {
  auto folders = path_list("OPENSCADPATH");
  if (!home_folder().empty()) folders.push_back(home_folder() / ".local/share/OpenSCAD/libraries");
  folders.insert(folders.end(), {"/usr/local/share/openscad/libraries", "/usr/share/openscad/libraries",
                                 "/usr/share/openscad-nightly/libraries"});
  return folders;
}

std::vector<std::string> openscad_programs() {
  return {"openscad", "openscad-nightly", "/snap/bin/openscad", "/snap/bin/openscad-nightly"};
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

bool is_link(const fs::path& file) { return fs::is_symlink(file); }

bool is_stream(const fs::path& file) {
  std::error_code ignored;
  return fs::is_other(file, ignored);
}

std::chrono::system_clock::time_point modification_time(const fs::path& file) {
  struct stat facts {};
  stat(file.c_str(), &facts);
  return std::chrono::system_clock::from_time_t(facts.st_mtim.tv_sec) + std::chrono::nanoseconds(facts.st_mtim.tv_nsec);
}

std::error_code replace_file(const fs::path& file, const fs::path& replacement) {
  std::error_code error;
  if (const auto old = fs::status(file, error); fs::exists(old)) fs::permissions(replacement, old.permissions(), error);
  fs::rename(replacement, file, error);
  return error;
}

fs::path create_private_folder(const fs::path& parent) {
  auto name = fs::absolute(parent / "kerf-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) fail("{}: cannot write: {}", name, std::generic_category().message(errno));
  return name;
}

ProcessId spawn(const std::vector<std::string>& words, const fs::path& out, const fs::path& err) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](const std::string& word) { return const_cast<char*>(word.c_str()); });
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

void launch(const std::vector<std::string>& words) {
  std::thread(reap, spawn(words, "/dev/null", "/dev/null")).detach();
}

std::string default_editor() { return "xdg-open {file}"; }
std::string in_terminal(const std::string& command) { return "x-terminal-emulator -e " + command; }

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

void prepare_standard_streams() {
  // A closed descriptor would go to the next file that is opened, which would then get the messages. Standard output
  // gets one that cannot be written, so that losing a result is still an error.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) == -1) open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  }
  for (const int signal : {SIGXFSZ, SIGPIPE}) std::signal(signal, SIG_IGN);
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

// A desktop sends it to /dev/null, or by a socket to the journal.
bool stderr_has_reader() {
  struct stat stream {};
  fstat(STDERR_FILENO, &stream);
  return stderr_is_terminal() || !(S_ISCHR(stream.st_mode) || S_ISSOCK(stream.st_mode));
}

void set_environment(const std::string& name, const std::optional<std::string>& value) {
  value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

// Desktops publish it as the resource Xft.dpi. SDL has loaded Xlib.
std::optional<float> x11_scale() {
  const std::unique_ptr<void, int (*)(void*)> xlib(dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD), dlclose);
  if (!xlib) return std::nullopt;
  const auto open_display = reinterpret_cast<void* (*)(const char*)>(dlsym(xlib.get(), "XOpenDisplay"));
  const auto close_display = reinterpret_cast<int (*)(void*)>(dlsym(xlib.get(), "XCloseDisplay"));
  const auto resource = reinterpret_cast<char* (*)(void*, const char*, const char*)>(dlsym(xlib.get(), "XGetDefault"));
  const std::unique_ptr<void, int (*)(void*)> display(open_display(nullptr), close_display);
  const char* text = display ? resource(display.get(), "Xft", "dpi") : nullptr;
  const long dpi = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  return dpi > 0 ? std::optional(static_cast<float>(dpi) / 96) : std::nullopt;
}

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

// Not the address of a variable, which AddressSanitizer may move off the stack.
std::uintptr_t stack_position() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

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
