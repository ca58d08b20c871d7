#include "lab/bench.hpp"

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/lab_commands.hpp"
#include "cli/outputs.hpp"
#include "device/local_size.hpp"
#include "io/json/value.hpp"
#include "util/files.hpp"

namespace kerf::cli {
namespace {

void print(const lab::Results& results) {
  fmt::print("{}, driver {}\n", results.device.name, results.device.driver);
  for (const auto& run : results.runs) {
    fmt::print("\n{}, {}x{}, {} frames: {:.1f} Mrays/s{}\n", run.scene, run.size.width, run.size.height, run.frames,
               run.mrays_per_second(), run.fault.empty() ? "" : "; INVALID, since " + run.fault);
    const auto time = [](const lab::Timing& timing) {
      return fmt::format("{:9.3f} ms +- {:.3f}", timing.median_ms, timing.spread_ms);
    };
    Rows rows;
    for (const auto& kernel : run.kernels) {
      if (kernel.launches > 0) rows.push_back({kernel.name, time(kernel), to_string(kernel.local_size)});
    }
    rows.push_back({"all kernels", time(run.all_kernels)});
    print_table(rows);
  }
  const auto score = results.score();
  fmt::print("\nscore: {}\n", score ? fmt::format("{:.4g} million pixels a second", *score) : "none");
}

}  // namespace

void run(const BenchCommand& command) {
  if (!command.output.empty()) require_writable(command.output);
  TimelineFile timeline(command.timeline);
  const auto devices = open_devices(command.target.device.choice);
  auto target = command.target;
  target.load = Outputs({command.output, command.timeline}).protecting(target.load);
  const auto workloads = target.workloads(lab::built_in_names());
  print_driver_warnings(target.device.choice);
  auto repeats = lab::Repeats{};
  if (command.frames) repeats.least = repeats.most = *command.frames;

  std::vector<lab::Results> all;
  for (const auto& device : devices) {
    all.push_back(lab::bench(device, workloads, command.target.device, repeats,
                             {.on_activity = print_activity, .on_launch = timeline.recorder()}));
    print_refusals(all.back().probes);
    if (!command.json) print(all.back());
  }
  if (command.json) print_json(to_json(all));
  if (!command.output.empty()) write_file(command.output, json_text(to_json(all)));
  timeline.save();
  for (const auto& results : all) {
    for (const auto& run : results.runs) {
      if (!run.fault.empty()) fail("{} drew a wrong picture of {}: {}", results.device.name, run.scene, run.fault);
    }
  }
}

}  // namespace kerf::cli
