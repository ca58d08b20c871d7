#pragma once

#include <filesystem>
#include <string_view>

#include "scene/scene.hpp"

namespace kerf {

bool is_mesh_extension(std::string_view extension);

/// glTF says so, and OBJ has it by custom.
bool has_y_up(std::string_view extension);

/// A group of the file's meshes, each where the file places it. Its materials and warnings go to `scene`.
SharedNode read_mesh_file(const std::filesystem::path& file, Scene& scene);

/// Files split a surface wherever its material changes. If that left open parts, this joins them into one mesh again.
/// Throws if that has no inside either.
SharedNode as_operand(const SharedNode& model);

}  // namespace kerf
