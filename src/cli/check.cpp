#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "analysis/check_text.hpp"
#include "analysis/checker.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "util/fail.hpp"

namespace kerf::cli {
namespace {

using nlohmann::ordered_json;

constexpr const char* kOnePart = "not looked for, since all of it is one part";

void set_estimate(ordered_json& object, const std::string& key, const Estimate& estimate) {
  object[key] = estimate.value;
  object[key + "_error"] = estimate.error;
}

ordered_json source_json(const SourceSpan& span) {
  return span.file ? ordered_json{{"file", *span.file}, {"line", span.line}, {"column", span.column}} : nullptr;
}

ordered_json pairs_json(const CheckReport& report, const std::vector<CheckReport::Pair>& pairs, const char* key) {
  auto list = ordered_json::array();
  for (const auto& [parts, amount, at] : pairs) {
    auto& entry = list.emplace_back();
    entry["parts"] = ordered_json::array({report.parts[parts[0]].name, report.parts[parts[1]].name});
    set_estimate(entry, key, amount);
    entry["at"] = at;
  }
  return list;
}

ordered_json report_json(const CheckCommand& command, const CheckReport& report) {
  ordered_json json{{"bounds", {{"low", report.low}, {"high", report.high}}}, {"bounds_error", report.bounds_error}};
  set_estimate(json, "volume", report.volume);
  set_estimate(json, "area", report.area);
  if (command.density) set_estimate(json, "mass", mass_of(report.volume, *command.density));
  json["center_of_mass"] = report.center_of_mass;
  json["center_of_mass_error"] = report.center_of_mass_error;
  for (const auto& part : report.parts) {
    auto& entry = json["parts"].emplace_back(ordered_json{{"name", part.name}, {"source", source_json(part.source)}});
    set_estimate(entry, "volume", part.volume);
  }
  json["clashes"] = pairs_json(report, report.clashes, "volume");
  json["gaps"] = pairs_json(report, report.gaps, "distance");
  auto& walls = json["walls"] = {
      {"limit", command.options.wall}, {"thinnest", nullptr}, {"thinnest_error", nullptr}, {"at", nullptr}};
  if (report.walls.thinnest) {
    set_estimate(walls, "thinnest", *report.walls.thinnest);
    walls["at"] = report.walls.at;
  }
  walls["source"] = source_json(report.walls.source);
  set_estimate(walls, "area", report.walls.area);
  set_estimate(json["overhang"] = {{"limit", command.options.overhang}}, "area", report.overhang_area);
  json["build_ms"] = report.build_ms;
  json["check_ms"] = report.check_ms;
  return json;
}

void print_report(const CheckCommand& command, const CheckReport& report) {
  const double size =
      std::hypot(report.high[0] - report.low[0], report.high[1] - report.low[1], report.high[2] - report.low[2]);
  const auto place = [&](const CheckReport::Point& at) { return fmt::format("at ({})", to_string(at, 1e-3 * size)); };
  Rows whole{
      {"size", size_of(report),
       fmt::format("from ({}) to ({})", to_string(report.low, report.bounds_error),
                   to_string(report.high, report.bounds_error))},
      {"volume", to_string(report.volume)},
      {"area", to_string(report.area)},
      {"center of mass", fmt::format("({}) ± {:.1g}", to_string(report.center_of_mass, report.center_of_mass_error / 3),
                                     report.center_of_mass_error)}};
  if (command.density) whole.push_back({"mass", to_string(mass_of(report.volume, *command.density)) + " g"});
  print_table(whole, 0);

  Rows parts;
  Rows clashes;
  Rows gaps;
  for (const auto& part : report.parts)
    parts.push_back({part.name, "volume " + to_string(part.volume), to_string(part.source)});
  for (const auto& clash : report.clashes) {
    const auto sources =
        to_string(report.parts[clash.parts[0]].source) + "  " + to_string(report.parts[clash.parts[1]].source);
    clashes.push_back({names_of(report, clash), "volume " + to_string(clash.amount), place(clash.at), sources});
  }
  for (const auto& gap : report.gaps)
    gaps.push_back({names_of(report, gap), gap.amount.value > 0 ? to_string(gap.amount) : "touch", place(gap.at)});
  if (parts.size() > 1) print_section("Parts", parts);
  print_section("Clashes", clashes.empty() ? Rows{{parts.size() > 1 ? "none" : kOnePart}} : clashes);
  print_section("Gaps", gaps);

  const auto area_text = [](const Estimate& area) { return area.value > 0 ? "area " + to_string(area) : "none"; };
  const auto& walls = report.walls;
  print_section(
      "Printing",
      {{"thinnest wall", walls.thinnest ? to_string(*walls.thinnest) : "no faces oppose each other",
        walls.thinnest ? place(walls.at) + "  " + to_string(walls.source) : ""},
       {fmt::format("walls under {:g}", command.options.wall), area_text(walls.area), ""},
       {fmt::format("overhangs past {:g} degrees", command.options.overhang), area_text(report.overhang_area), ""}});
}

std::vector<std::string> faults_in(const CheckCommand& command, const CheckReport& report) {
  const auto asked = [&](const char* name) { return std::ranges::count(command.fail_on, name) > 0; };
  std::vector<std::string> faults;
  if (asked("clash") && report.parts.size() == 1) print_warning(fmt::format("clashes were {}", kOnePart));
  if (asked("clash") && !report.clashes.empty())
    faults.push_back(names_of(report, report.clashes[0]) + " clash (if they are one piece, put them in a union)");
  if (const auto& thinnest = report.walls.thinnest;
      asked("wall") && thinnest && thinnest->value < least_wall(command.options.wall, thinnest->error))
    faults.push_back(fmt::format("a wall is thinner than {:g}", command.options.wall));
  if (asked("overhang") && report.overhang_area.value > 0)
    faults.push_back(fmt::format("it overhangs by more than {:g} degrees", command.options.overhang));
  return faults;
}

}  // namespace

void run(const CheckCommand& command) {
  const auto scene = load_scene(command.file, command.load);
  print_warnings(*scene);
  print_driver_warnings(command.options.device.choice);
  CheckReport report;
  try {
    report = check(*scene, command.options);
  } catch (const Error& error) {
    fail("{}: {}", command.file.string(), error.what());
  }
  for (const auto& warning : report.warnings) {
    if (std::ranges::count(warnings(*scene), warning) == 0) print_warning(warning);
  }
  command.json ? print_json(report_json(command, report)) : print_report(command, report);
  std::fflush(stdout);
  if (const auto faults = faults_in(command, report); !faults.empty())
    fail("{}: {}", command.file.string(), fmt::join(faults, "; "));
}

}  // namespace kerf::cli
