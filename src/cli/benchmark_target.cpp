#include <algorithm>

#include "cli/console.hpp"
#include "cli/lab_commands.hpp"
#include "util/fail.hpp"
#include "util/spelling.hpp"

namespace kerf::cli {

std::vector<lab::Workload> BenchmarkTarget::workloads(const std::vector<std::string>& by_default) const {
  std::vector<lab::Workload> all;
  for (const auto& file : files.empty() ? by_default : files) {
    if (std::ranges::count(lab::built_in_names(), file) > 0) {
      if (mode || bounces || denoise)
        fail("the built-in scene {} is fixed: --mode, --bounces and --denoise need a file", file);
      all.push_back(lab::built_in_workload(file, size.value_or(lab::kStandardSize)));
      continue;
    }
    if (!std::filesystem::path(file).has_extension())
      throw Error(unknown_name("built-in scene", file, lab::built_in_names()));
    const auto chosen = mode.value_or(Mode::path);
    all.push_back(lab::file_workload(file, load,
                                     {.size = size.value_or(lab::kStandardSize),
                                      .mode = chosen,
                                      .bounces = bounces || chosen == Mode::preview ? bounces : lab::kStandardBounces,
                                      .denoise = denoise,
                                      .on_warning = print_warning}));
    // Results are matched by name.
    if (std::ranges::count(all, all.back().name, &lab::Workload::name) > 1) all.back().name = file;
  }
  return all;
}

}  // namespace kerf::cli
