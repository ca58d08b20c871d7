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
#include "util/os.hpp"

namespace kerf::cli {

void print_warning(const Message& message) {
  print_to_stderr("kerf: {}{}\n", message.is_echo ? "" : "warning: ", message.text);
}

void print_warnings(const Scene& scene) {
  for (const auto& warning : scene.warnings) print_warning(warning);
}

void print_driver_warnings(const std::string& choice) {
  std::ranges::for_each(skipped_device_warnings(choice), print_warning);
  for (const auto& device : pick_devices(choice)) std::ranges::for_each(driver_warnings(device), print_warning);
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
