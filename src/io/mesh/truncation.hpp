#pragma once

#include <filesystem>

namespace kerf::meshes {

/// Throws if an STL or PLY file ends before its contents do. Assimp would return a part of such a file, or hang on it.
void require_complete(const std::filesystem::path& file);

}  // namespace kerf::meshes
