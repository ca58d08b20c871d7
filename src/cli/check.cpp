#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "analysis/check/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "util/fail.hpp"

namespace kerf::cli {
namespace {

using nlohmann::ordered_json;

constexpr const char* kOnePart = "not looked for, since all of it is one part; --parts names others";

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

/// `add_figures` puts what is particular to an item before its place.
ordered_json places_json(const auto& items, const auto& add_figures) {
  auto list = ordered_json::array();
  for (const auto& item : items) {
    auto& entry = list.emplace_back(ordered_json::object());
    add_figures(entry, item);
    entry["at"] = item.at;
    entry["source"] = source_json(item.source);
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
  json["bodies"] = places_json(report.bodies, [](auto& entry, const auto& body) { entry["volume"] = body.volume; });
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
  walls["regions"] = places_json(report.walls.regions, [](auto& entry, const auto& region) {
    entry = {{"area", region.area}, {"thinnest", region.thinnest}};
  });
  auto& overhang = json["overhang"] = {{"limit", command.options.overhang}, {"bridge", command.options.bridge}};
  set_estimate(overhang, "area", report.overhang_area);
  overhang["regions"] =
      places_json(report.overhangs, [](auto& entry, const auto& region) { entry["area"] = region.area; });
  json["islands"] = places_json(report.islands, [](auto& /*entry*/, const auto& /*island*/) {});
  json["build_ms"] = report.build_ms;
  json["check_ms"] = report.check_ms;
  return json;
}

std::string place_text(const CheckReport& report, const CheckReport::Point& at) {
  const double size = glm::distance(as_vector(report.low), as_vector(report.high));
  return fmt::format("at ({})", to_string(at, std::min(1e-3 * size, 0.3)));
}

/// `figures_of` gives the columns before an item's place.
void print_places(const std::string& title, const CheckReport& report, const auto& items, const auto& figures_of) {
  Rows rows;
  for (const auto& item : items) {
    auto& row = rows.emplace_back(figures_of(item));
    row.insert(row.end(), {place_text(report, item.at), to_string(item.source)});
  }
  print_section(title, rows);
}

void print_printing(const CheckOptions& options, const CheckReport& report) {
  using Row = Rows::value_type;
  const auto area_text = [](const Estimate& area) { return area.value > 0 ? "area " + to_string(area) : "none"; };
  const auto& walls = report.walls;
  print_section("Printing",
                {{"thinnest wall", walls.thinnest ? to_string(*walls.thinnest) : "no faces oppose each other",
                  walls.thinnest ? place_text(report, walls.at) + "  " + to_string(walls.source) : ""},
                 {fmt::format("walls under {:g}", options.wall), area_text(walls.area), ""},
                 {fmt::format("overhangs past {:g} degrees", options.overhang), area_text(report.overhang_area), ""}});
  print_places("Thin walls", report, walls.regions, [](const auto& region) {
    return Row{"area " + format_figure(region.area, 3), format_figure(region.thinnest, 3) + " thick"};
  });
  print_places("Overhangs", report, report.overhangs,
               [](const auto& region) { return Row{"area " + format_figure(region.area, 3)}; });
  print_places("Starts in the air", report, report.islands, [](const auto& /*island*/) { return Row(); });
}

void print_report(const CheckCommand& command, const CheckReport& report) {
  const auto place = [&](const CheckReport::Point& at) { return place_text(report, at); };
  Rows whole{
      {"size", size_of(report),
       fmt::format("from ({}) to ({})", to_string(report.low, report.bounds_error),
                   to_string(report.high, report.bounds_error))},
      {"volume", to_string(report.volume)},
      {"area", to_string(report.area)},
      {"center of mass", fmt::format("({})", to_string(report.center_of_mass, std::max(report.center_of_mass_error,
                                                                                       5 * report.bounds_error)))},
      {"bodies", std::to_string(report.bodies.size())}};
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
  if (report.bodies.size() > 1) {
    print_places("Bodies", report, report.bodies,
                 [](const auto& body) { return Rows::value_type{"volume " + format_figure(body.volume)}; });
  }
  print_printing(command.options, report);
}

std::vector<std::string> faults_in(const CheckCommand& command, const CheckReport& report) {
  const auto asked = [&](const char* name) { return std::ranges::count(command.fail_on, name) > 0; };
  std::vector<std::string> faults;
  if (asked("clash") && report.parts.size() == 1) print_warning(fmt::format("clashes were {}", kOnePart));
  if (asked("clash") && !report.clashes.empty())
    faults.push_back(names_of(report, report.clashes[0]) + " clash (if they are one piece, put them in a union)");
  if (asked("wall") && !report.walls.regions.empty())
    faults.push_back(fmt::format("a wall is thinner than {:g}", command.options.wall));
  if (asked("overhang") && report.overhang_area.value > 0)
    faults.push_back(fmt::format("it overhangs by more than {:g} degrees", command.options.overhang));
  if (asked("overhang") && !report.islands.empty()) faults.emplace_back("a piece of it starts in the air");
  return faults;
}

}  // namespace

void run(const CheckCommand& command) {
  const auto scene = load_scene(command.file, command.load);
  print_warnings(*scene);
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
