#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace kerf {

struct Scene;

struct LoadOptions {
  std::vector<std::string> definitions;  ///< "name=value", for `.scad` files.
  bool smooth = false;                   ///< Makes OpenSCAD's round things true surfaces, not facets.
  std::stop_token stop;                  ///< Ends the load soon, with an `Error`.
  /// Told of each file that the scene depends on, even if the load then fails.
  std::function<void(const std::filesystem::path&)> on_file;
};

/// Reads a kerf `.json` scene, an OpenSCAD `.scad` or `.csg`, or a mesh (`.stl .obj .ply .3mf .gltf .glb`).
/// Throws `Error`.
std::shared_ptr<const Scene> load_scene(const std::filesystem::path& file, const LoadOptions& options = {});

/// What the user should know about the files that the scene came from.
const std::vector<std::string>& warnings(const Scene& scene);

}  // namespace kerf
