#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace kerf {

struct Scene;

struct LoadOptions {
  std::vector<std::string> definitions;  ///< "name=value", for `.scad` files.
  bool smooth = false;                   ///< Makes OpenSCAD's round things true surfaces, not facets.
  std::stop_token stop;                  ///< Ends the load soon, with `Cancelled`.
  /// Told of each file that the scene depends on, even if the load then fails.
  std::function<void(const std::filesystem::path&)> on_file;
  /// A mesh in a boolean that has no inside is left out, with a warning. Otherwise it is an error.
  bool skips_open_operands = false;
  /// The user's `openscad` evaluates a `.scad`, as KERF_OPENSCAD has it do.
  bool runs_openscad = false;
  /// Where a development snapshot of OpenSCAD differs from 2021.01, a model is evaluated as the snapshot would.
  bool openscad_snapshot = false;
  /// What `#` and `%` mark is drawn by a session, as a highlight and a ghost.
  bool shows_modifiers = false;
  /// The names among `definitions` that are Customizer parameters. If the model's own file assigns one, a file that it
  /// uses keeps its own value of that name.
  std::vector<std::string> parameters;
  /// Decides the numbers of OpenSCAD's `rands` where neither the model nor a definition of `$rands_seed` gives a seed.
  /// Unset: each load, or each session, gets new ones.
  std::optional<std::uint32_t> rands_seed;
  /// An OpenSCAD model may then reach farther than can be drawn or checked.
  bool is_only_exported = false;
};

/// Reads a kerf `.json` scene, an OpenSCAD `.scad` or `.csg`, or a mesh (`.stl .obj .off .ply .3mf .amf .gltf .glb`).
/// Throws `Error`.
std::shared_ptr<const Scene> load_scene(const std::filesystem::path& file, const LoadOptions& options = {});

/// What the user should know about the files that the scene came from.
const std::vector<std::string>& warnings(const Scene& scene);

}  // namespace kerf
