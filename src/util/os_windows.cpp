// The program's manifest makes UTF-8 its code page, so the arguments, the environment and the narrow file functions
// that libraries call are UTF-8 already. `fs::path` converts to and from the UTF-16 of the calls here.
#define NOMINMAX
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <shlobj.h>

#include <array>
#include <bit>
#include <cfloat>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <memory>
#include <random>
#include <thread>

#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/os.hpp"

namespace kerf::os {
namespace fs = std::filesystem;
namespace {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

Handle own_handle(HANDLE handle) { return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle}; }

/// It stands in no other program's way.
Handle open_file(const fs::path& file, DWORD access, DWORD creation = OPEN_EXISTING, bool is_inherited = false) {
  SECURITY_ATTRIBUTES security{sizeof security, nullptr, is_inherited};
  return own_handle(CreateFileW(file.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &security,
                                creation, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

/// As an `errno`, so that messages are alike on all systems.
std::error_code last_error() {
  const auto code = GetLastError();
  if (code == ERROR_SHARING_VIOLATION) return std::make_error_code(std::errc::device_or_resource_busy);
  if (code == ERROR_PATH_NOT_FOUND) return std::make_error_code(std::errc::no_such_file_or_directory);
  const auto condition = std::system_category().default_error_condition(static_cast<int>(code));
  return {condition.category() == std::generic_category() ? condition.value() : EIO, std::generic_category()};
}

/// For the calls that fill a buffer with a path and return its length, or 0 if they fail.
std::wstring path_from(const std::function<DWORD(wchar_t*, DWORD)>& call) {
  std::wstring text(1 << 15, L'\0');
  text.resize(call(text.data(), static_cast<DWORD>(text.size())));
  return text;
}

fs::path known_folder(REFKNOWNFOLDERID id) {
  wchar_t* name = nullptr;
  fs::path folder = SUCCEEDED(SHGetKnownFolderPath(id, 0, nullptr, &name)) ? name : L"";
  CoTaskMemFree(name);
  return folder;
}

fs::path user_folder(const char* variable, REFKNOWNFOLDERID usual, const char* under_usual) {
  if (const char* chosen = std::getenv(variable); chosen != nullptr && *chosen != '\0')
    return os::absolute(chosen) / "kerf";
  return known_folder(usual).empty() ? fs::path() : known_folder(usual) / under_usual;
}

/// Whether it starts with the \\server of a share, and the standard library does not know that.
bool is_unknown_share(const fs::path& path) {
  return path.native().size() > 2 && path.native().find_first_not_of(L"\\/") == 2 && !path.has_root_name();
}

std::vector<fs::path> openscad_installations() {
  const auto programs = known_folder(FOLDERID_ProgramFiles);
  return {programs / "OpenSCAD", programs / "OpenSCAD (Nightly)"};
}

/// So that the C runtime of the child splits it off again as it was.
std::string quote_argument(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) return word;
  std::string quoted = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

/// The child inherits `streams`, which are its standard input, output and error, and no other handle.
HANDLE create_process(const std::vector<std::string>& words, DWORD flags, std::vector<HANDLE> streams = {}) {
  const auto program = find_program(words.at(0));
  if (program.empty()) fail("cannot start {}: {}", words[0], std::generic_category().message(ENOENT));
  std::string line;
  for (const auto& word : words) line.append(line.empty() ? 0 : 1, ' ').append(quote_argument(word));

  STARTUPINFOEXA startup{};
  startup.StartupInfo.cb = sizeof startup;
  SIZE_T bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
  std::vector<std::byte> attributes(bytes);
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &bytes);
  if (!streams.empty()) {
    auto& info = startup.StartupInfo;
    info.dwFlags = STARTF_USESTDHANDLES;
    std::tie(info.hStdInput, info.hStdOutput, info.hStdError) = std::tie(streams[0], streams[1], streams[2]);
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(),
                              streams.size() * sizeof(HANDLE), nullptr, nullptr);
  }
  PROCESS_INFORMATION child{};
  const bool has_started =
      CreateProcessA(program.string().c_str(), line.data(), nullptr, nullptr, !streams.empty(),
                     flags | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr, &startup.StartupInfo, &child);
  const auto error = last_error();
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!has_started) fail("cannot start {}: {}", words[0], error.message());
  CloseHandle(child.hThread);
  return child.hProcess;
}

/// Its processes, and theirs, end when this one does, however that comes about.
HANDLE job_of_children() {
  static const HANDLE job = [] {
    const HANDLE created = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(created, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return created;
  }();
  return job;
}

HANDLE handle_of(std::intptr_t number) { return std::bit_cast<HANDLE>(number); }

bool is_open(DWORD stream) { return GetFileType(GetStdHandle(stream)) != FILE_TYPE_UNKNOWN; }

bool stderr_is_lost = false;

/// The console belongs to the shell, so its code page is put back.
void use_utf8_console() {
  static const UINT before = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { SetConsoleOutputCP(before); });
  if (DWORD mode = 0; GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode))
    SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

}  // namespace

fs::path absolute(const fs::path& path) { return is_unknown_share(path) ? path : fs::absolute(path); }

fs::path lexically_normal(const fs::path& path) {
  return is_unknown_share(path) ? fs::path(L"\\" + path.lexically_normal().native()) : path.lexically_normal();
}

fs::path canonical(const fs::path& path) {
  const auto whole = lexically_normal(os::absolute(path.empty() ? "." : path));
  const auto file = open_file(whole, 0);
  if (!file) return whole.has_relative_path() ? os::canonical(whole.parent_path()) / whole.filename() : whole;
  const auto name =
      path_from([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.get(), text, size, 0); });
  constexpr std::wstring_view kShare = L"\\\\?\\UNC", kDrive = L"\\\\?\\";
  if (name.starts_with(kShare)) return L"\\" + name.substr(kShare.size());
  return name.starts_with(kDrive) ? fs::path(name.substr(kDrive.size())) : whole;
}

bool is_absolute(const fs::path& path) { return path.has_root_directory(); }

fs::path home_folder() { return known_folder(FOLDERID_Profile); }
fs::path cache_folder() { return user_folder("XDG_CACHE_HOME", FOLDERID_LocalAppData, "kerf\\cache"); }
fs::path config_folder() { return user_folder("XDG_CONFIG_HOME", FOLDERID_RoamingAppData, "kerf"); }
fs::path data_folder() { return user_folder("XDG_DATA_HOME", FOLDERID_LocalAppData, "kerf"); }

std::vector<Place> usual_places() {
  std::vector<Place> places{{"Home", home_folder()},
                            {"Desktop", known_folder(FOLDERID_Desktop)},
                            {"Documents", known_folder(FOLDERID_Documents)},
                            {"Downloads", known_folder(FOLDERID_Downloads)}};
  std::erase_if(places, [](const Place& place) { return place.folder.empty(); });
  // Without a look at any, as a network drive that is away takes long to say so.
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    const std::string drive{letter, ':'};
    if ((GetLogicalDrives() >> (letter - 'A') & 1) != 0) places.push_back({drive, drive + "\\"});
  }
  return places;
}

std::vector<fs::path> path_list(const char* variable) { return split_paths(std::getenv(variable), ';'); }

std::vector<fs::path> openscad_library_folders() {
  static const auto usual = [] {
    std::vector folders{known_folder(FOLDERID_Documents) / "OpenSCAD" / "libraries"};
    for (const auto& installation : openscad_installations()) folders.push_back(installation / "libraries");
    return folders;
  }();
  auto folders = path_list("OPENSCADPATH");
  folders.insert(folders.end(), usual.begin(), usual.end());
  return folders;
}

std::vector<std::string> openscad_programs() {
  std::vector<std::string> names{"openscad"};
  for (const auto& installation : openscad_installations()) names.push_back((installation / "openscad").string());
  return names;
}

// Never a batch file, whose arguments a shell would read. Visual Studio Code and its kin put one on PATH, in a folder
// below the program that it starts.
fs::path find_program(const std::string& name) {
  const bool is_whole = extension_of(name) == ".exe" || extension_of(name) == ".com";
  const fs::path file = is_whole ? name : name + ".exe";
  std::error_code ignored;
  if (file.has_parent_path()) return fs::is_regular_file(file, ignored) ? file : fs::path();
  for (const auto& folder : path_list("PATH")) {
    if (fs::is_regular_file(folder / file, ignored)) return folder / file;
    auto above = lexically_normal(folder / ".." / file);
    if (fs::exists(folder / (name + ".cmd"), ignored) && fs::is_regular_file(above, ignored)) return above;
  }
  return {};
}

fs::path own_program() {
  return path_from([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); });
}

std::error_code check_access(const fs::path& file, Access access) {
  return open_file(file, access == Access::read ? GENERIC_READ : GENERIC_WRITE) ? std::error_code() : last_error();
}

bool is_link(const fs::path& file) {
  WIN32_FIND_DATAW facts{};
  const HANDLE search = FindFirstFileW(file.c_str(), &facts);
  return search != INVALID_HANDLE_VALUE && FindClose(search) &&
         (facts.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && facts.dwReserved0 == IO_REPARSE_TAG_SYMLINK;
}

bool is_stream(const fs::path& file) {
  // NUL, CON and pipes all have full names in the namespace of devices.
  const auto name = [&](wchar_t* text, DWORD size) { return GetFullPathNameW(file.c_str(), size, text, nullptr); };
  return path_from(name).starts_with(L"\\\\.\\");
}

std::chrono::system_clock::time_point modification_time(const fs::path& file) {
  FILETIME time{};
  if (const auto handle = open_file(file, 0); !handle || !GetFileTime(handle.get(), nullptr, nullptr, &time)) return {};
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
  constexpr std::chrono::seconds kFrom1601To1970(11'644'473'600);
  const Ticks since_1601(std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime);
  return std::chrono::system_clock::time_point(since_1601 - kFrom1601To1970);
}

// Permissions come from the folder. A virus scanner, an indexer or a reader may hold either file for a moment.
std::error_code replace_file(const fs::path& file, const fs::path& replacement) {
  constexpr int kAttempts = 20;
  for (int attempt = 1; !MoveFileExW(replacement.c_str(), file.c_str(), MOVEFILE_REPLACE_EXISTING); ++attempt) {
    const auto error = last_error();
    const bool may_pass = error == std::errc::permission_denied || error == std::errc::device_or_resource_busy;
    if (!may_pass || attempt == kAttempts) return error;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return {};
}

// The temporary folder is the user's own, and passes that on.
fs::path create_private_folder(const fs::path& parent) {
  for (;;) {
    auto folder = os::absolute(parent / fmt::format("kerf-{:08x}", std::random_device{}()));
    if (CreateDirectoryW(folder.c_str(), nullptr)) return folder;
    if (const auto error = last_error(); error != std::errc::file_exists)
      fail("{}: cannot write: {}", folder.string(), error.message());
  }
}

ProcessId spawn(const std::vector<std::string>& words, const fs::path& out, const fs::path& err) {
  const std::array streams{open_file("NUL", GENERIC_READ, OPEN_EXISTING, true),
                           open_file(out, GENERIC_WRITE, CREATE_ALWAYS, true),
                           open_file(err, GENERIC_WRITE, CREATE_ALWAYS, true)};
  const HANDLE process =
      create_process(words, DETACHED_PROCESS, {streams[0].get(), streams[1].get(), streams[2].get()});
  AssignProcessToJobObject(job_of_children(), process);
  return reinterpret_cast<ProcessId>(process);
}

void launch(const std::vector<std::string>& words) { CloseHandle(create_process(words, CREATE_NEW_CONSOLE)); }

std::string default_editor() { return "notepad {file}"; }
std::string in_terminal(const std::string& command) { return command; }

// A process with no console and no window cannot be asked.
void terminate(ProcessId process, bool /*force*/) {
  constexpr UINT kAsIfKilled = 128 + 9;
  TerminateProcess(handle_of(process), kAsIfKilled);
}

void await_exit(ProcessId process) { WaitForSingleObject(handle_of(process), INFINITE); }

int reap(ProcessId process) {
  await_exit(process);
  DWORD status = 0;
  GetExitCodeProcess(own_handle(handle_of(process)).get(), &status);
  return static_cast<int>(status);
}

// SDL adds a later handler for Ctrl+C, which is asked first and closes the window.
void on_termination(bool /*has_window*/, std::function<void()> cleanup) {
  static const auto* const run_cleanup = new std::function(std::move(cleanup));
  SetConsoleCtrlHandler(
      [](DWORD /*event*/) -> BOOL {
        (*run_cleanup)();
        return FALSE;
      },
      TRUE);
}

void prepare_standard_streams() {
  // kerf.exe has no console of its own. It borrows that of a shell which has started it.
  const bool lacks_output = !is_open(STD_OUTPUT_HANDLE), lacks_errors = !is_open(STD_ERROR_HANDLE);
  const bool borrows = (lacks_output || lacks_errors) && AttachConsole(ATTACH_PARENT_PROCESS);
  if (lacks_output) std::freopen(borrows ? "CONOUT$" : "NUL", "w", stdout);
  if (lacks_errors) std::freopen(borrows ? "CONOUT$" : "NUL", "w", stderr);
  stderr_is_lost = lacks_errors && !borrows;
  for (FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  use_utf8_console();
  // Or looking at an empty card reader would raise a dialog.
  SetErrorMode(SEM_FAILCRITICALERRORS);
}

bool stderr_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool stderr_has_reader() { return !stderr_is_lost; }

void set_environment(const std::string& name, const std::optional<std::string>& value) {
  _putenv_s(name.c_str(), value.value_or("").c_str());
}

std::optional<float> x11_scale() { return std::nullopt; }

void run_with_stack(size_t bytes, const std::function<void()>& work) {
  using Task = std::packaged_task<void()>;
  Task task(work);
  const auto start = [](void* argument) -> unsigned {
    // Windows starts a thread with `long double` rounded as `double` is.
    _fpreset();
    (*static_cast<Task*>(argument))();
    return 0;
  };
  const auto thread = own_handle(std::bit_cast<HANDLE>(
      _beginthreadex(nullptr, static_cast<unsigned>(bytes), start, &task, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr)));
  if (!thread) fail("cannot start a thread: {}", std::generic_category().message(errno));
  WaitForSingleObject(thread.get(), INFINITE);
  task.get_future().get();
}

std::uintptr_t stack_position() {
  const volatile char marker = 0;
  const volatile auto position = reinterpret_cast<std::uintptr_t>(&marker);
  return position;
}

// The linker sets it for good.
size_t exchange_default_stack(size_t bytes) { return bytes; }

// Large pages need a privilege that users do not have.
void* allocate_huge_pages(size_t /*bytes*/) { return nullptr; }
void free_huge_pages(void* /*memory*/) {}
void prefer_huge_pages(void* /*memory*/, size_t /*bytes*/) {}

}  // namespace kerf::os
