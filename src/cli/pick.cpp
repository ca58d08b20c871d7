#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/picking.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "util/fail.hpp"

namespace kerf::cli {

void run(const PickCommand& command) {
  const glm::dvec3 along(command.along[0], command.along[1], command.along[2]);
  if (!(glm::length(along) > 0)) fail("--along: the direction has no length");
  const auto scene = load_scene(command.file, command.load);
  print_warnings(*scene);
  const auto [distance, calls] =
      pick(*scene, {command.from[0], command.from[1], command.from[2]}, glm::normalize(along), command.options);
  if (!command.json) {
    fmt::print("{}\n", distance ? fmt::format("a surface at a distance of {:g}", *distance) : "no surface");
    Rows rows;
    for (const auto& [name, span] : calls) rows.push_back({name, to_string(span)});
    return print_table(rows);
  }
  auto source = nlohmann::ordered_json::array();
  for (const auto& [name, span] : calls)
    source.push_back({{"file", *span.file}, {"line", span.line}, {"column", span.column}, {"name", name}});
  print_json({{"distance", distance ? nlohmann::ordered_json(*distance) : nullptr}, {"source", source}});
}

}  // namespace kerf::cli
