// Folders, processes, signals, stacks and pages. Each system implements this header in one file, os_<system>.cpp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <system_error>
#include <vector>

namespace kerf::os {

// Folders. kerf's own may not exist yet, and all are empty paths for a user who has no home.
std::filesystem::path home_folder();
std::filesystem::path cache_folder();
std::filesystem::path config_folder();
std::filesystem::path data_folder();

/// The paths in an environment variable such as PATH.
std::vector<std::filesystem::path> path_list(const char* variable);
/// Where OpenSCAD looks for libraries, in order.
std::vector<std::filesystem::path> openscad_library_folders();
/// The first file of that name on PATH that may be run, or an empty path. An absolute name stands for itself.
std::filesystem::path find_program(const std::string& name);

/// This program's own file, even if that has been replaced since it started.
std::filesystem::path own_program();

enum class Access { read, write };
/// Why this process may not open the file that way, or no error.
std::error_code check_access(const std::filesystem::path& file, Access access);
/// A new folder in `parent` that no other user can read. Throws if it cannot be made.
std::filesystem::path create_private_folder(const std::filesystem::path& parent);

using ProcessId = std::intptr_t;
/// Starts a program found on PATH, without a shell, and sends its output to two files. Throws if it cannot.
ProcessId spawn(std::vector<std::string> words, const std::filesystem::path& out, const std::filesystem::path& err);
/// Starts a program that may outlive this one, and discards its output. Throws if it cannot.
void launch(std::vector<std::string> words);
/// Asks a process to end, or forces it to. After `on_termination`, that includes its own children.
void terminate(ProcessId process, bool force);
/// Waits for the process to exit, without reaping it.
void await_exit(ProcessId process);
/// Waits, releases the id, and returns the exit status: 128 plus the signal, if one ended it.
int reap(ProcessId process);

/// Runs `cleanup`, on another thread, before a signal ends this process. A process with a window takes an interrupt as
/// a request to close instead. Call it once, before any thread is started.
void on_termination(bool has_window, std::function<void()> cleanup);
/// Makes a write to a closed stream, a broken pipe or an oversized file fail like any other.
void guard_standard_streams();
bool stderr_is_terminal();
/// Leaves a variable that is already set as it is.
void set_default_environment(const char* name, const std::string& value);

/// Runs `work` on a thread that has so large a stack, waits for it, and passes on what it throws.
void run_with_stack(size_t bytes, const std::function<void()>& work);

/// Sets the stack size of threads that are started without one, and returns the size before.
size_t exchange_default_stack(size_t bytes);

constexpr size_t kHugePageBytes = size_t{2} << 20;
/// In huge pages where the system has them. Null if memory is short.
void* allocate_huge_pages(size_t bytes);
void free_huge_pages(void* memory);
/// Advice for memory that has not been touched yet. It applies to the whole huge pages within it.
void prefer_huge_pages(void* memory, size_t bytes);

}  // namespace kerf::os
