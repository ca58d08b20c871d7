#include "lab/tune.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/lab_commands.hpp"
#include "device/local_size.hpp"

namespace kerf::cli {
namespace {

using Json = nlohmann::ordered_json;

/// `local_size` and `median_ms` are those of `trace`.
Json json_of(const lab::Candidate& candidate, const DeviceInfo& device) {
  const auto& build = candidate.tuning.build;
  Json json{{"local_size", to_string(candidate.tuning.local_size)},
            {"median_ms", candidate.milliseconds()},
            {"all_kernels_ms", candidate.all_kernels_ms()},
            {"register_cap", build.register_cap},
            {"wavefront", build.wavefront},
            {"build_options", compiler_options(build, device)}};
  if (!candidate.fault.empty()) json["fault"] = candidate.fault;
  for (const auto& [name, kernel] : candidate.kernels) {
    if (kernel.launches > 0)
      json["kernels"][name] = {{"local_size", to_string(kernel.local_size)}, {"median_ms", kernel.median_ms}};
  }
  return json;
}

Json json_of(const lab::TuneReport& report, const DeviceInfo& device) {
  Json json{{"device", device.name},
            {"size", fmt::format("{}x{}", report.size.width, report.size.height)},
            {"best", json_of(report.best, device)},
            {"start", json_of(report.start, device)},
            {"drivers_choice", json_of(report.drivers_choice, device)},
            {"candidates", {json_of(report.best, device)}},
            {"rejected", Json::array()}};
  for (const auto& each : report.candidates)
    json[each.fault.empty() ? "candidates" : "rejected"].push_back(json_of(each, device));
  return json;
}

/// The latest sweep, with widths across and heights down.
void print_local_sizes(const lab::TuneReport& report, const DeviceInfo& device) {
  const auto& build = std::ranges::find(report.candidates.rbegin(), report.candidates.rend(), LocalSize{},
                                        [](const lab::Candidate& each) { return each.tuning.local_size; })
                          ->tuning.build;
  std::map<int, std::map<int, std::string>> grid;
  for (const auto& each : report.candidates) {
    const auto [x, y] = each.tuning.local_size;
    if (each.tuning.build != build || std::ranges::count(lab::local_sizes_for(device), LocalSize{x, y}) == 0 || x == 0)
      continue;
    grid[y][x] = each.fault.empty() ? fmt::format("{:.2f}", each.milliseconds()) : "refused";
  }
  Rows rows{{"", "4", "8", "16", "32", "64", "128", "256"}};
  for (auto& [y, cells] : grid) {
    rows.push_back({y == 0 ? "1D" : fmt::format("x{}", y)});
    for (int x = 4; x <= 256; x *= 2) rows.back().push_back(cells[x]);
  }
  fmt::print("\ntrace in ms by local size, with {}:\n", lab::describe(build, device));
  print_table(rows);
}

void print_builds(const lab::TuneReport& report, const DeviceInfo& device) {
  // They were all tried with one local size, which need not be the winner's.
  const auto size_of = [](const lab::Candidate& each) { return each.tuning.local_size; };
  const auto size = size_of(*std::ranges::max_element(report.candidates, {}, [&](const lab::Candidate& each) {
    return std::ranges::count(report.candidates, size_of(each), size_of);
  }));
  Rows builds;
  for (const auto& each : report.candidates) {
    const auto words = lab::describe(each.tuning.build, device);
    if (size_of(each) != size || std::ranges::count(builds, words, [](const auto& row) { return row[0]; }) > 0)
      continue;
    builds.push_back({words, each.fault.empty() ? fmt::format("{:.2f}", each.milliseconds())
                                                : "rejected: " + each.fault.substr(0, each.fault.find('\n'))});
  }
  fmt::print("\ntrace in ms by build, with local size {}:\n", to_string(size));
  print_table(builds);
}

void print(const lab::TuneReport& report, const DeviceInfo& device) {
  fmt::print("{}, at {}x{}\n", device.name, report.size.width, report.size.height);
  print_local_sizes(report, device);
  print_builds(report, device);

  const auto line = [&](const char* name, const lab::Candidate& each) {
    return std::vector<std::string>{
        name, each.fault.empty() ? fmt::format("{:.2f} ms", each.all_kernels_ms()) : "",
        &each == &report.best ? "" : lab::describe_against(each, report.best),
        fmt::format("local size {}, {}", to_string(each.tuning.local_size), lab::describe(each.tuning.build, device))};
  };
  Rows finalists{line("before", report.start), line("the driver's choice", report.drivers_choice),
                 line("best", report.best)};
  for (const auto& [kernel, size] : report.best.tuning.local_sizes)
    finalists.push_back({"", "", "", kernel + " " + to_string(size)});
  fmt::print("\nall kernels:\n");
  print_table(finalists);
}

}  // namespace

void run(const TuneCommand& command) {
  const auto& target = command.target;
  const auto devices = open_devices(target.device.choice);
  const auto workload = target.workloads({lab::built_in_names().front()}).front();
  const lab::TuneOptions options{!target.size, !command.local_sizes_only, command.build_options};
  print_driver_warnings(target.device.choice);
  auto reports = Json::array();
  for (const auto& device : devices) {
    const auto report = lab::tune(device, workload, target.device, options, {.on_activity = print_activity});
    reports.push_back(json_of(report, device.info()));
    if (!command.json) print(report, device.info());
    if (command.dry_run) continue;
    reports.back()["stored"] = store_tuning(device.info(), report.best.tuning);
    if (!command.json) fmt::print("\nstored in {}\n", reports.back()["stored"].get<std::string>());
  }
  if (command.json) print_json_by_device(reports);
}

}  // namespace kerf::cli
