#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace kerf {

struct Scene;

/// Reads a kerf `.json` scene or a mesh (`.stl .obj .ply .3mf .gltf .glb`). Throws `Error`.
std::shared_ptr<const Scene> load_scene(const std::filesystem::path& file);

/// What the user should know about the files that the scene came from.
const std::vector<std::string>& warnings(const Scene& scene);

}  // namespace kerf
