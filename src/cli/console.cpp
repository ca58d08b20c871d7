#include "cli/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "device/device_choice.hpp"
#include "io/json/value.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

#include "scene/scene.hpp"
#include "util/line_index.hpp"
#include "util/os.hpp"
#include "util/place.hpp"

namespace kerf::cli {

namespace {

// Like standard error itself, these belong to the process. They are set before any thread starts.
bool is_quiet = false;
bool warnings_are_errors = false;

std::string console_line(std::string_view severity, const PlacedText& message) {
  return fmt::format("{}: {}: {}\n", message.place.file ? to_string(message.place) : "kerf", severity, message.text);
}

}  // namespace

void silence_all_but_errors() { is_quiet = true; }
void make_warnings_errors() { warnings_are_errors = true; }

void write_to_stderr(const std::string& text, bool is_error) {
  if (is_error || !is_quiet) std::fputs(text.c_str(), stderr);
}

void print_warning(const Message& message) {
  if (warnings_are_errors && !message.is_echo && !message.is_note) fail("{} [--hardwarnings]", message.text);
  print_run_warning(message);
}

void print_run_warning(const Message& message) {
  write_to_stderr(console_line(message.is_echo || message.is_note ? "note" : "warning", split_place(message.text)));
}

void print_error(const std::string& message) {
  const auto [cause, notes] = split_error(message);
  write_to_stderr(console_line("error", cause), true);
  for (const auto& note : notes)
    write_to_stderr(note.place.file ? console_line("note", note) : fmt::format("  {}\n", note.text), true);
}

void print_warnings(const Scene& scene) {
  for (const auto& warning : scene.warnings) print_warning(warning);
}

void print_driver_warnings(const std::string& choice) {
  std::ranges::for_each(skipped_device_warnings(choice), print_run_warning);
  for (const auto& device : pick_devices(choice)) std::ranges::for_each(driver_warnings(device), print_run_warning);
}

void print_section(const std::string& title, Rows rows) {
  constexpr size_t kMostRows = 20;
  if (rows.empty()) return;
  fmt::print("\n{}\n", title);
  if (const size_t count = rows.size(); count > kMostRows) {
    rows.resize(kMostRows);
    rows.push_back({fmt::format("and {} more, which --json lists", count - kMostRows)});
  }
  print_table(rows);
}

void finish_output() {
  errno = EIO;
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    fail("cannot write to standard output: {}", std::generic_category().message(errno));
}

void print_json(const nlohmann::ordered_json& object) { fmt::print("{}", json_text(object)); }

void print_json_by_device(const nlohmann::ordered_json& reports) {
  auto first = reports.at(0);
  for (size_t i = 1; i < reports.size(); ++i) first["other_devices"].push_back(reports[i]);
  print_json(first);
}

void print_table(const Rows& rows, int indent) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : rows) {
    std::string line(indent, ' ');
    for (size_t i = 0; i < row.size(); ++i) line += fmt::format("{:{}}  ", row[i], widths[i]);
    std::ranges::replace_if(
        line, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

void print_activity(const std::string& activity) { print_to_stderr("{}\n", activity); }

TimelineFile::TimelineFile(std::filesystem::path file) : file_(std::move(file)) {
  if (!file_.empty()) require_writable(file_);
}

std::function<void(const Launch&)> TimelineFile::recorder() {
  if (file_.empty()) return {};
  return [this](const Launch& launch) { timeline_.add(launch); };
}

void TimelineFile::save() const {
  if (!file_.empty()) timeline_.save(file_);
}

void ProgressBar::show(int done, int total) {
  constexpr int kWidth = 30;
  // The first samples may have waited for the compiler, so the estimate starts after them.
  if (first_done_ == 0) {
    first_done_ = done;
    since_first_.lap();
  }
  const double fraction = 1.0 * done / total;
  auto line = fmt::format("[{:-<{}}] {}/{} {}", std::string(static_cast<size_t>(fraction * kWidth), '#'), kWidth, done,
                          total, unit_);
  if (done > first_done_ && done < total) {
    line += fmt::format(", {:.0f} s left", 1e-3 * since_first_.milliseconds() * (total - done) / (done - first_done_));
  }
  if (os::stderr_is_terminal()) {
    print_to_stderr("\r{}\033[K{}", line, done == total ? "\n" : "");
  } else if (const int tenths = static_cast<int>(10 * fraction); tenths > shown_tenths_) {
    shown_tenths_ = tenths;
    print_to_stderr("{}\n", line);
  }
}

}  // namespace kerf::cli
