// What differs between systems. Each implements this header in one file, os_<system>.cpp. All text is UTF-8.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace kerf::os {

// Paths. The standard library's functions of these names lose the server of a Windows share, and do not follow links
// there.
std::filesystem::path absolute(const std::filesystem::path& path);
std::filesystem::path lexically_normal(const std::filesystem::path& path);
/// Absolute, and with links resolved as far as the path exists, so that a file has only one. An empty path is the
/// current folder.
std::filesystem::path canonical(const std::filesystem::path& path);
bool is_absolute(const std::filesystem::path& path);

// Folders. kerf's own may not exist yet, and all are empty paths for a user who has no home.
std::filesystem::path home_folder();
std::filesystem::path cache_folder();
std::filesystem::path config_folder();
std::filesystem::path data_folder();

struct Place {
  std::string name;
  std::filesystem::path folder;
};
/// Where a file dialog offers to start: those of the user's folders that exist, and the roots of the file system.
std::vector<Place> usual_places();

/// The paths in an environment variable such as PATH.
std::vector<std::filesystem::path> path_list(const char* variable);
/// Where OpenSCAD looks for libraries, in order.
std::vector<std::filesystem::path> openscad_library_folders();
/// The names under which OpenSCAD is installed, for `find_program`, in order.
std::vector<std::string> openscad_programs();
/// The first file of that name on PATH that may be run, or an empty path. An absolute name stands for itself.
std::filesystem::path find_program(const std::string& name);

/// This program's own file, even if that has been replaced since it started.
std::filesystem::path own_program();

// Files.
enum class Access { read, write };
/// Why this process may not open the file that way, or no error.
std::error_code check_access(const std::filesystem::path& file, Access access);
bool is_link(const std::filesystem::path& file);
/// Whether it is a device or a pipe, which must be written to and never replaced.
bool is_stream(const std::filesystem::path& file);
/// To a small fraction of a second. The epoch, for a file that is missing.
std::chrono::system_clock::time_point modification_time(const std::filesystem::path& file);
/// Renames `replacement` to `file` in one step. If that exists, its permissions are kept.
std::error_code replace_file(const std::filesystem::path& file, const std::filesystem::path& replacement);
/// A new folder in `parent` that no other user can read. Throws if it cannot be made.
std::filesystem::path create_private_folder(const std::filesystem::path& parent);

// Processes.
using ProcessId = std::intptr_t;
/// Starts a program found on PATH, without a shell, and sends its output to two files. Throws if it cannot.
ProcessId spawn(const std::vector<std::string>& words, const std::filesystem::path& out,
                const std::filesystem::path& err);
/// Starts a program that may outlive this one, and discards its output. Throws if it cannot.
void launch(const std::vector<std::string>& words);
/// The command that opens {file} for a user who has named no editor.
std::string default_editor();
/// The command that `launch` needs to give `command` a terminal.
std::string in_terminal(const std::string& command);
/// Asks a process to end, or forces it to. After `on_termination`, that includes its own children.
void terminate(ProcessId process, bool force);
/// Waits for the process to exit, without reaping it.
void await_exit(ProcessId process);
/// Waits, releases the id, and returns the exit status: 128 plus the signal, if one ended it.
int reap(ProcessId process);

/// Runs `cleanup`, on another thread, before a signal ends this process. A process with a window takes an interrupt as
/// a request to close instead. Call it once, before any thread is started.
void on_termination(bool has_window, std::function<void()> cleanup);
/// Makes the standard streams carry bytes as they are, and a write to a closed stream, a broken pipe or an oversized
/// file fail like any other.
void prepare_standard_streams();
bool stderr_is_terminal();
/// False for a program that was started from the desktop.
bool stderr_has_reader();
/// Sets a variable of this process and its children, or with no value removes it.
void set_environment(const std::string& name, const std::optional<std::string>& value);

/// The scale that the user has chosen for windows on X11, if any. Elsewhere SDL applies it.
std::optional<float> x11_scale();

// Stacks and pages.
/// Runs `work` on a thread that has so large a stack, waits for it, and passes on what it throws.
void run_with_stack(size_t bytes, const std::function<void()>& work);
/// An address in the caller's stack, which grows downwards.
std::uintptr_t stack_position();
/// Sets the stack size of threads that are started without one, where that can be done, and returns the size before.
size_t exchange_default_stack(size_t bytes);

constexpr size_t kHugePageBytes = size_t{2} << 20;
/// Null if the system gives no huge pages to programs, or if memory is short.
void* allocate_huge_pages(size_t bytes);
void free_huge_pages(void* memory);
/// Advice for memory that has not been touched yet. It applies to the whole huge pages within it.
void prefer_huge_pages(void* memory, size_t bytes);

}  // namespace kerf::os
