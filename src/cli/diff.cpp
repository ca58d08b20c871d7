#include "analysis/diff.hpp"

#include <nlohmann/json.hpp>

#include "analysis/check/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "exporting/solid_export.hpp"
#include "io/image/images.hpp"

namespace kerf::cli {
namespace {

solid::IndexedMesh mesh_to_compare(const std::filesystem::path& file, const LoadOptions& options, double tolerance) {
  const auto scene = load_scene(file, options);
  print_warnings(*scene);
  // Both solids get the same facets where they are the same, and facets alone are no change.
  const ExportRequest request{.file = file, .tolerance = tolerance / 2, .on_message = print_warning};
  try {
    return SolidExport(*scene, request).exact_mesh();
  } catch (const Error& error) {
    fail("{}: {}", file.string(), error.what());
  }
}

nlohmann::ordered_json change_json(const SolidChange& change) {
  nlohmann::ordered_json json{{"volume", change.volume}, {"regions", nlohmann::ordered_json::array()}};
  for (const auto& [volume, center, bounds] : change.regions) {
    json["regions"].push_back({{"volume", volume},
                               {"at", as_point(center)},
                               {"bounds", {{"low", as_point(bounds.low)}, {"high", as_point(bounds.high)}}}});
  }
  return json;
}

void print_change(const char* title, const SolidChange& change, double tolerance) {
  Rows rows;
  for (const auto& [volume, center, bounds] : change.regions) {
    rows.push_back({fmt::format("volume {:.6g}", volume),
                    "size " + to_string(as_point(bounds.size()), tolerance / 3, " × "),
                    fmt::format("at ({})", to_string(as_point(center), tolerance / 3))});
  }
  print_section(rows.size() > 1 ? fmt::format("{}: {:.6g} in all", title, change.volume) : title,
                rows.empty() ? Rows{{"nothing"}} : rows);
}

}  // namespace

void run(const DiffCommand& command) {
  if (!command.picture.empty()) require_savable(command.picture);
  auto load = Outputs({command.picture}).protecting(command.load);
  // Random numbers are no change either.
  load.rands_seed = command.options.seed;
  const auto old = mesh_to_compare(command.old_file, load, command.tolerance);
  const auto now = mesh_to_compare(command.new_file, load, command.tolerance);
  const auto diff = diff_solids(old, now, command.tolerance, load.stop);
  if (!command.picture.empty()) {
    save_picture(render(make_diff_scene(now, diff), command.options), command.picture);
    print_to_stderr("wrote {}\n", command.picture.string());
  }
  if (command.json) return print_json({{"added", change_json(diff.added)}, {"removed", change_json(diff.removed)}});
  print_change("Added", diff.added, command.tolerance);
  print_change("Removed", diff.removed, command.tolerance);
}

}  // namespace kerf::cli
