// `kerf export`, and Ctrl+E.
#pragma once

#include <filesystem>

#include "kerf/error.hpp"
#include "scene/scene.hpp"

namespace kerf {

struct ExportRequest {
  std::filesystem::path file;  ///< A model, a scene or a mesh.
  LoadOptions options;
  glm::dmat4 transform{1};             ///< Where a scene places it.
  std::shared_ptr<const Scene> scene;  ///< If it has been read already. A `.csg` or an `.echo` needs the file.
  std::optional<double> tolerance;     ///< Of facets from a curved surface. Unset: 1/5,000 of the diagonal.
  std::function<void(const Message&)> on_message;  ///< Gets the warnings, and the echoes that no output has.
  std::function<void(double)> on_progress;  ///< From 0 to 1 for the solid, and again for each color. From any thread.
};

/// Of the whole solid.
struct ExportReport {
  size_t triangles = 0;
  double volume = 0;
  size_t bodies = 0;
};

/// The scene has no solid, or no outlines.
struct NothingToExport : Error {
  using Error::Error;
};

bool is_export_format(const std::filesystem::path& output);

/// Makes and verifies every output, and only then writes them. If a model's evaluation fails it throws, having written
/// only any `.echo`, which then ends with the error. There is a report if some output is a mesh.
std::optional<ExportReport> export_files(ExportRequest request, const std::vector<std::filesystem::path>& outputs);

}  // namespace kerf
