#pragma once

#include <filesystem>

#include "scene/scene.hpp"

namespace kerf::openscad {

/// Reads a `.csg` file, or a `.scad` file through OpenSCAD. Its colors and warnings go to `scene`.
SharedNode read_model(const std::filesystem::path& file, const LoadOptions& options, Scene& scene);

}  // namespace kerf::openscad
