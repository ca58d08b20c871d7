#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/timing.hpp"
#include "kerf/scene.hpp"

namespace kerf::cli {

void print_warning(const std::string& warning);
void print_warnings(const Scene& scene);

void print_json(const nlohmann::ordered_json& object);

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
