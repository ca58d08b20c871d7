#include "lab/explain.hpp"

#include <nlohmann/json.hpp>
#include <span>

#include "cli/console.hpp"
#include "cli/lab_commands.hpp"
#include "util/files.hpp"

namespace kerf::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kSpotsShown = 8;

Json json_of(const std::vector<lab::HotSpot>& spots) {
  auto list = Json::array();
  for (const auto& [name, source, steps, tests] : spots)
    list.push_back({{"name", name},
                    {"source", source.file ? Json(to_string(source)) : Json()},
                    {"steps", steps},
                    {"tests", tests}});
  return list;
}

Json json_of(const lab::TraversalWork& work) {
  auto list = Json::array();
  for (size_t stage = 0; stage < work.size(); ++stage) {
    const auto& [count, busy_lanes] = work.at(stage);
    list.push_back({{"name", lab::kStageNames.at(stage)}, {"count", count}, {"busy_lanes", busy_lanes}});
  }
  return list;
}

void print(const char* title, const std::vector<lab::HotSpot>& spots) {
  if (spots.empty()) return;
  Rows rows{{"steps", "tests", title}};
  for (const auto& [name, source, steps, tests] : std::span(spots).first(std::min(spots.size(), kSpotsShown))) {
    rows.push_back({fmt::format("{:4.0f}%", 100 * steps), fmt::format("{:4.0f}%", 100 * tests), name,
                    source.file ? to_string(source) : ""});
  }
  fmt::print("\n");
  print_table(rows);
}

Json json_of(const lab::Explanation& explanation) {
  const auto& [device, run, peaks, profile, diagnoses, programs] = explanation;
  const auto& work = profile.work;
  Json json{
      {"device", device.name},
      {"driver", device.driver},
      {"scene", run.scene},
      {"size", fmt::format("{}x{}", run.size.width, run.size.height)},
      {"valid", run.fault.empty()},
      {"build_options", run.build_options},
      {"ceilings",
       {{"gflops", peaks.gigaflops}, {"gb_per_second", peaks.gigabytes_per_second}, {"launch_ms", peaks.launch_ms}}},
      {"work",
       {{"rays", run.rays},
        {"node_steps", work[gpu::STAGE_NODE].count},
        {"triangle_tests", work[gpu::STAGE_TRIANGLE].count},
        {"surface_tests", work[gpu::STAGE_SURFACE].count},
        {"busy_lanes", work[gpu::STAGE_NODE].busy_lanes},
        {"stages", json_of(work)},
        {"busy_lanes_measured", profile.are_lanes_measured},
        {"objects", json_of(profile.objects)},
        {"lines", json_of(profile.lines)}}}};
  for (const auto& kernel : run.kernels) {
    const auto& [roofline, advice] = diagnoses.at(kernel.name);
    auto& entry = json["kernels"][kernel.name] = to_json(kernel);
    entry["roofline"] = roofline ? Json{{"flops", roofline->flops},
                                        {"bytes", roofline->bytes},
                                        {"share", roofline->fraction},
                                        {"roof", roofline->is_memory_bound ? "memory" : "arithmetic"}}
                                 : Json(lab::kUnknown);
    entry["advice"] = advice;
  }
  return json;
}

void print(const lab::Explanation& explanation) {
  const auto& [device, run, peaks, profile, diagnoses, programs] = explanation;
  fmt::print("{}, driver {}: {:.0f} GFLOP/s and {:.0f} GB/s as probed\n{}, {}x{}: {:.3f} ms{}\n", device.name,
             device.driver, peaks.gigaflops, peaks.gigabytes_per_second, run.scene, run.size.width, run.size.height,
             run.all_kernels.median_ms, run.fault.empty() ? "" : "; its picture is WRONG, since " + run.fault);
  for (const auto& kernel : run.kernels) {
    if (kernel.launches == 0) continue;
    const auto& [roofline, advice] = diagnoses.at(kernel.name);
    fmt::print("\n{}: {:.3f} ms\n", kernel.name, kernel.median_ms);
    Rows rows;
    for (const auto& [label, text] : traits_of(kernel)) rows.push_back({label, text});
    if (roofline) rows.push_back({"roofline", to_string(*roofline, kernel.median_ms)});
    print_table(rows);
    for (const auto& sentence : advice) fmt::print("  > {}\n", sentence);
  }
  fmt::print("\n{}\n", describe_lanes(profile));
  print("object", profile.objects);
  print("nearest statement", profile.lines);
}

void dump(const lab::Explanation& explanation, const std::filesystem::path& folder) {
  create_folder(folder);
  for (const auto& program : explanation.programs) {
    write_file(folder / (program.name() + ".cl"), program.source());
    write_file(folder / (program.name() + ".options"), program.options() + '\n');
    write_file(folder / (program.name() + (is_nvidia(explanation.device) ? ".ptx" : ".bin")), program.binary());
  }
}

}  // namespace

void run(const ExplainCommand& command) {
  const auto& target = command.target;
  if (!command.dump.empty()) create_folder(command.dump);
  if (!command.dump.empty() && exists(command.dump / "types.h")) {
    fail("{}: it holds kernels, which the dump would replace", command.dump.string());
  }
  const auto devices = open_devices(target.device.choice);
  const auto workload = target.workloads({lab::built_in_names().front()}).front();
  print_driver_warnings(target.device.choice);
  auto reports = Json::array();
  for (const auto& device : devices) {
    const auto explanation = lab::explain(device, workload, target.device, {.on_activity = print_activity});
    if (!command.dump.empty())
      dump(explanation, devices.size() > 1 ? command.dump / std::to_string(device.info().index) : command.dump);
    reports.push_back(json_of(explanation));
    if (!command.json) print(explanation);
  }
  if (command.json) print_json_by_device(reports);
}

}  // namespace kerf::cli
