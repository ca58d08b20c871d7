#include "cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <nlohmann/json.hpp>

namespace kerf::cli {

void print_warning(const std::string& warning) { fmt::print(stderr, "kerf: warning: {}\n", warning); }

void print_warnings(const Scene& scene) {
  for (const auto& warning : warnings(scene)) print_warning(warning);
}

void print_json(const nlohmann::ordered_json& object) {
  fmt::print("{}\n", object.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

void ProgressBar::show(int done, int total) {
  constexpr int kWidth = 30;
  // The first samples may have waited for the compiler, so the estimate starts after them.
  if (first_done_ == 0) {
    first_done_ = done;
    since_first_.lap();
  }
  const double share = 1.0 * done / total;
  auto line = fmt::format("[{:-<{}}] {}/{} {}", std::string(static_cast<size_t>(share * kWidth), '#'), kWidth, done,
                          total, unit_);
  if (done > first_done_ && done < total) {
    line += fmt::format(", {:.0f} s left", 1e-3 * since_first_.milliseconds() * (total - done) / (done - first_done_));
  }
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "\r{}\033[K{}", line, done == total ? "\n" : "");
  } else if (const int tenths = static_cast<int>(10 * share); tenths > shown_tenths_) {
    shown_tenths_ = tenths;
    fmt::print(stderr, "{}\n", line);
  }
}

}  // namespace kerf::cli
