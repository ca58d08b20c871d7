#pragma once

#include <filesystem>
#include <string_view>

#include "scene/scene.hpp"

namespace kerf::meshes {

bool is_mesh_extension(std::string_view extension);

/// glTF says so, and OBJ has it by custom.
bool has_y_up(std::string_view extension);

/// A group of the file's meshes, each where the file places it. Its materials, camera, lights and warnings go to
/// `scene`.
NodePtr read_model(const std::filesystem::path& file, const LoadOptions& options, Scene& scene);

}  // namespace kerf::meshes
