#pragma once

#include <filesystem>

#include "scene/scene.hpp"

namespace kerf::scad {

/// Reads a `.csg` file, or a `.scad` file through OpenSCAD. Its colors and warnings go to `scene`.
NodePtr read_model(const std::filesystem::path& file, const LoadOptions& options, Scene& scene);

}  // namespace kerf::scad
