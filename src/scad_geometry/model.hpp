#pragma once

#include <filesystem>

#include "scene/scene.hpp"

namespace kerf::scad {

struct Cache;

/// Reads a `.scad` or `.csg` file. Its colors, camera, echoes and warnings go to `scene`.
NodePtr read_model(const std::filesystem::path& file, const LoadOptions& options, Cache& cache, Scene& scene);

/// The formats of `export_model`.
inline constexpr std::array<std::string_view, 4> kExportExtensions{".csg", ".echo", ".stl", ".3mf"};

/// A model as it is to be exported.
struct ExportRequest {
  std::filesystem::path file;
  LoadOptions options;
  glm::dmat4 transform{1};  ///< Where a scene places it.
};

/// Evaluates the model once, and writes each output: the tree, the echoes, or the solid as the user's `openscad` meshes
/// it. Echoes and warnings also go to `on_message`. If evaluation fails it throws, having written only any `.echo`,
/// which then ends with the error.
void export_model(const ExportRequest& request, const std::vector<std::filesystem::path>& outputs,
                  const std::function<void(const std::string&)>& on_message);

/// Whether one of a scene's warnings is only what its model has echoed.
bool is_echo(const std::string& warning);

}  // namespace kerf::scad
