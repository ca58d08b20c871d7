// Results as JSON. A file needs only the keys of the contract; all others may be missing.
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "device/local_size.hpp"
#include "io/json/value.hpp"
#include "lab/results.hpp"
#include "util/files.hpp"

namespace kerf::lab {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;
constexpr size_t kLargestFile = size_t{16} << 20;
constexpr Range kAmount{0, 1e18};
constexpr Range kCount{0, 1e9};

constexpr std::array<std::pair<const char*, std::optional<int> KernelFacts::*>, 6> kNumbers{
    {{"registers", &KernelFacts::registers},
     {"spill_bytes", &KernelFacts::spill_bytes},
     {"private_bytes", &KernelFacts::private_bytes},
     {"local_bytes", &KernelFacts::local_bytes},
     {"address_bits", &KernelFacts::address_bits},
     {"lanes", &KernelFacts::lanes}}};

Json json_of(const std::optional<Widths>& widths) {
  if (!widths) return kUnknown;
  auto list = Json::array();
  for (const auto& [bytes, count] : *widths) list.push_back({{"bytes", bytes}, {"count", count}});
  return list;
}

Json json_of(const Timing& timing) { return {{"median_ms", timing.median_ms}, {"spread_ms", timing.spread_ms}}; }

Json json_of(const Run& run, const DeviceInfo& device) {
  const auto* trace = run.kernel("trace");
  Json json{{"device", device.name},
            {"device_index", device.index},
            {"driver", device.driver},
            {"scene", run.scene},
            {"scene_version", run.scene_version},
            {"size", fmt::format("{}x{}", run.size.width, run.size.height)},
            {"valid", run.fault.empty()},
            {"build_options", run.build_options},
            {"register_cap", run.register_cap},
            {"wavefront", run.is_wavefront},
            {"local_size", trace != nullptr ? to_string(trace->local_size) : kUnknown},
            {"frames", run.frames},
            {"rays_per_frame", run.rays},
            {"mrays_per_second", run.mrays_per_second()},
            {"all_kernels", json_of(run.all_kernels)}};
  for (const auto& kernel : run.kernels) json["kernels"][kernel.name] = to_json(kernel);
  if (!run.fault.empty()) json["fault"] = run.fault;
  if (run.fingerprint) json["fingerprint"] = fmt::format("{}", fmt::join(*run.fingerprint, ", "));
  return json;
}

std::optional<JsonValue> known(const JsonValue& object, const std::string& key) {
  const auto value = object.find(key);
  return value && value->is_string() && value->string() == kUnknown ? std::nullopt : value;
}

std::string text_or_nothing(const JsonValue& object, const std::string& key) {
  const auto value = object.find(key);
  return value ? value->string() : "";
}

double number_or_zero(const JsonValue& object, const std::string& key, Range range = kAmount) {
  const auto value = known(object, key);
  return value ? value->number(range) : 0;
}

int count_or_zero(const JsonValue& object, const std::string& key) {
  return static_cast<int>(number_or_zero(object, key, kCount));
}

std::optional<Widths> read_widths(const JsonValue& object, const std::string& key) {
  const auto list = known(object, key);
  if (!list) return std::nullopt;
  Widths widths;
  for (const auto& item : list->items()) widths[count_or_zero(item, "bytes")] = count_or_zero(item, "count");
  return widths;
}

Timing read_timing(const JsonValue& json) {
  return {json["median_ms"].number(kAmount), number_or_zero(json, "spread_ms")};
}

KernelResult read_kernel(const std::string& name, const JsonValue& json) {
  KernelResult kernel{{read_timing(json), parse_local_size(text_or_nothing(json, "local_size")).value_or(LocalSize{}),
                       static_cast<size_t>(number_or_zero(json, "work_items")), count_or_zero(json, "launches")},
                      name};
  auto& facts = kernel.facts;
  for (const auto& [key, field] : kNumbers) {
    if (known(json, key)) facts.*field = count_or_zero(json, key);
  }
  if (known(json, "scalar_registers")) facts.scalar_registers = count_or_zero(json, "scalar_registers");
  if (const auto target = known(json, "target")) facts.target = target->string();
  if (const auto fraction = known(json, "occupancy"))
    facts.occupancy = {fraction->number({0, 1}), text_or_nothing(json, "occupancy_limit")};
  facts.loads = read_widths(json, "loads");
  facts.stores = read_widths(json, "stores");
  return kernel;
}

std::optional<Fingerprint> read_fingerprint(const JsonValue& run) {
  const auto json = run.find("fingerprint");
  if (!json) return std::nullopt;
  std::istringstream numbers(json->string() + ',');
  Fingerprint fingerprint{};
  char comma = 0;
  for (int& number : fingerprint) numbers >> number >> comma;
  if (!numbers) json->fail(fmt::format("expected {} numbers", fingerprint.size()));
  return fingerprint;
}

Run read_run(const JsonValue& json) {
  Run run{.scene = json["scene"].string(),
          .scene_version = text_or_nothing(json, "scene_version"),
          .size = parse_size(text_or_nothing(json, "size")).value_or(Size{0, 0}),
          .fingerprint = read_fingerprint(json),
          .build_options = text_or_nothing(json, "build_options"),
          .register_cap = count_or_zero(json, "register_cap"),
          .is_wavefront = known(json, "wavefront") && json["wavefront"].boolean(),
          .frames = count_or_zero(json, "frames"),
          .rays = static_cast<std::uint64_t>(number_or_zero(json, "rays_per_frame"))};
  if (!json["valid"].boolean())
    run.fault = text_or_nothing(json, "fault").empty() ? "marked invalid" : json["fault"].string();
  for (const auto& [name, kernel] : json["kernels"].members()) {
    run.kernels.push_back(read_kernel(name, kernel));
    run.all_kernels.median_ms += run.kernels.back().median_ms;
  }
  std::ranges::stable_sort(run.kernels, std::greater(), &Timing::median_ms);
  if (const auto all = json.find("all_kernels")) run.all_kernels = read_timing(*all);
  return run;
}

Probe read_probe(const JsonValue& json) {
  Probe probe{json["name"].string(), json["value"].number(kAmount), json["unit"].string(), json["valid"].boolean()};
  probe.refusal = text_or_nothing(json, "refusal");
  if (const auto error = json.find("error")) probe.error = error->number(kAmount);
  if (json.find("loads"))
    probe.code = KernelFacts{.loads = read_widths(json, "loads"), .stores = read_widths(json, "stores")};
  return probe;
}

}  // namespace

Json to_json(const KernelResult& kernel) {
  const auto& facts = kernel.facts;
  auto json = json_of(kernel);
  json["launches"] = kernel.launches;
  if (kernel.launches == 0) return json;
  json["local_size"] = to_string(kernel.local_size);
  json["work_items"] = kernel.work_items;
  for (const auto& [key, field] : kNumbers) json[key] = facts.*field ? Json(*(facts.*field)) : Json(kUnknown);
  if (facts.scalar_registers) json["scalar_registers"] = *facts.scalar_registers;
  json["target"] = facts.target.value_or(kUnknown);
  json["occupancy"] = facts.occupancy ? Json(facts.occupancy->fraction) : Json(kUnknown);
  json["occupancy_limit"] = facts.occupancy ? facts.occupancy->limit : kUnknown;
  json["loads"] = json_of(facts.loads);
  json["stores"] = json_of(facts.stores);
  return json;
}

Json to_json(const Probe& probe) {
  Json json{{"name", probe.name}, {"value", probe.value}, {"unit", probe.unit}, {"valid", probe.valid}};
  if (!probe.refusal.empty()) json["refusal"] = probe.refusal;
  if (probe.error) json["error"] = *probe.error;
  if (probe.code) json.update({{"loads", json_of(probe.code->loads)}, {"stores", json_of(probe.code->stores)}});
  return json;
}

Json to_json(const std::vector<Results>& all) {
  const auto score_of = [](const Results& results) { return results.score() ? Json(*results.score()) : Json(); };
  Json json{{"kerf_bench", kFormat}, {"version", KERF_VERSION}, {"score", score_of(all.at(0))}};
  for (const auto& results : all) {
    const auto& device = results.device;
    auto probes = Json::array();
    for (const auto& probe : results.probes) probes.push_back(to_json(probe));
    json["devices"].push_back({{"index", device.index},
                               {"name", device.name},
                               {"platform", device.platform},
                               {"driver", device.driver},
                               {"compute_units", device.compute_units},
                               {"clock_mhz", device.clock_mhz},
                               {"score", score_of(results)},
                               {"probes", probes}});
    if (!device.board.empty()) json["devices"].back()["board"] = device.board;
    for (const auto& run : results.runs) json["runs"].push_back(json_of(run, device));
  }
  return json;
}

std::vector<Results> read_results(const std::filesystem::path& file) {
  const JsonFile json(file, read_file(file, kLargestFile));
  const auto root = json.root();
  if (!root.find("runs")) root.fail("this is no result of `kerf bench`: it has no \"runs\"");
  if (number_or_zero(root, "kerf_bench") > kFormat)
    root["kerf_bench"].fail("written by a newer kerf, in a format that this one cannot read");
  std::vector<Results> all;
  for (const auto& run : root["runs"].items()) {
    const DeviceInfo device{.index = count_or_zero(run, "device_index"),
                            .name = run["device"].string(),
                            .driver = text_or_nothing(run, "driver")};
    auto same = std::ranges::find_if(
        all, [&](const Results& each) { return each.device.index == device.index && each.device.name == device.name; });
    if (same == all.end()) same = all.insert(all.end(), {device});
    same->runs.push_back(read_run(run));
  }
  if (all.empty()) root["runs"].fail("there are no runs");
  const auto devices = root.find("devices");
  for (const auto& device : devices ? devices->items() : std::vector<JsonValue>()) {
    for (auto& results : all) {
      if (results.device.index != count_or_zero(device, "index")) continue;
      results.device.board = text_or_nothing(device, "board");
      results.device.platform = text_or_nothing(device, "platform");
      results.device.compute_units = count_or_zero(device, "compute_units");
      results.device.clock_mhz = count_or_zero(device, "clock_mhz");
      for (const auto& probe : device["probes"].items()) results.probes.push_back(read_probe(probe));
    }
  }
  return all;
}

}  // namespace kerf::lab
