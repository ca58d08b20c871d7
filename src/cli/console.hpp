#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "kerf/scene.hpp"
#include "lab/timeline.hpp"
#include "util/message.hpp"
#include "util/timing.hpp"

namespace kerf::cli {

/// `-q`.
void silence_all_but_errors();
/// `--hardwarnings`.
void make_warnings_errors();

/// Standard error may be closed or full. The text is then lost, but the command must not fail.
void write_to_stderr(const std::string& text, bool is_error = false);

template <class... Args>
void print_to_stderr(fmt::format_string<Args...> format, Args&&... args) {
  write_to_stderr(fmt::format(format, std::forward<Args>(args)...));
}

// A message that has a place is printed as compilers print theirs, "FILE:LINE:COLUMN: warning: TEXT".
/// Of the user's input. It throws instead, if warnings are errors.
void print_warning(const Message& message);
void print_warnings(const Scene& scene);
/// Of the device or the run, which is never an error.
void print_run_warning(const Message& message);
void print_error(const std::string& message);
/// Prints `driver_warnings` for the devices that `choice` names, and says which it has skipped.
void print_driver_warnings(const std::string& choice);

/// Throws if standard output could not be written.
void finish_output();

void print_json(const nlohmann::ordered_json& object);
/// The first device's report, with those of any more as its `other_devices`.
void print_json_by_device(const nlohmann::ordered_json& reports);

/// Prints aligned columns. A row's last cell does not affect the widths, and control characters become spaces.
using Rows = std::vector<std::vector<std::string>>;
void print_table(const Rows& rows, int indent = 2);
/// The first rows of a table, under a title. With no rows it prints nothing.
void print_section(const std::string& title, Rows rows);

/// What a long command is doing, on standard error.
void print_activity(const std::string& activity);

/// The output of `--timeline`, if it was given.
class TimelineFile {
 public:
  /// Throws if it could not be written.
  explicit TimelineFile(std::filesystem::path file);

  std::function<void(const Launch&)> recorder();
  void save() const;

 private:
  std::filesystem::path file_;
  lab::Timeline timeline_;
};

/// On standard error: one line that is redrawn on a terminal, a line for every tenth elsewhere.
class ProgressBar {
 public:
  /// `unit` is what is counted.
  explicit ProgressBar(const char* unit) : unit_(unit) {}

  void show(int done, int total);

 private:
  const char* unit_;
  Stopwatch since_first_;
  int first_done_ = 0;
  int shown_tenths_ = 0;
};

}  // namespace kerf::cli
