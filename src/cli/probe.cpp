#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/lab_commands.hpp"
#include "lab/results.hpp"

namespace kerf::cli {
namespace {

std::string remark_on(const lab::Probe& probe) {
  if (!probe.refusal.empty()) return "REFUSED by the driver";
  if (!probe.valid) return "INVALID: its result was wrong";
  if (probe.error) return fmt::format("error {:.1e}", *probe.error);
  return probe.code ? fmt::format("loads: {}; stores: {}", lab::to_string(probe.code->loads),
                                  lab::to_string(probe.code->stores))
                    : "";
}

}  // namespace

void print_refusals(const std::vector<lab::Probe>& probes) {
  for (const auto& probe : probes) {
    if (!probe.refusal.empty()) print_warning(fmt::format("the probe {} was not run: {}", probe.name, probe.refusal));
  }
}

void run(const ProbeCommand& command) {
  auto reports = nlohmann::ordered_json::array();
  std::string failure;
  print_driver_warnings(command.device);
  for (const auto& device : open_devices(command.device)) {
    reports.push_back({{"device", device.info().name},
                       {"driver", device.info().driver},
                       {"probes", nlohmann::ordered_json::array()}});
    Rows rows;
    const auto probes = lab::run_probes(device, command.names, {.on_activity = print_activity});
    print_refusals(probes);
    if (std::ranges::none_of(probes, &std::string::empty, &lab::Probe::refusal))
      failure = device.info().name + " ran no probe";
    for (const auto& probe : probes) {
      reports.back()["probes"].push_back(to_json(probe));
      rows.push_back({probe.name, fmt::format("{:9.2f} {}", probe.value, probe.unit), remark_on(probe)});
      if (!probe.valid && probe.refusal.empty())
        failure = fmt::format("{} gave a wrong result for {}", device.info().name, probe.name);
    }
    if (command.json) continue;
    fmt::print("{}, driver {}\n", device.info().name, device.info().driver);
    print_table(rows);
  }
  if (command.json) print_json_by_device(reports);
  if (!failure.empty()) throw Error(failure);
}

}  // namespace kerf::cli
