// What OpenSCAD says of its result, and `--summary`.
#pragma once

#include <set>

#include "cli/openscad/view.hpp"
#include "solid/printable.hpp"

namespace kerf::cli::openscad {

struct GeometrySummary {
  int dimension = 3;
  Bounds bounds;
  size_t vertices = 0, facets = 0, contours = 0;
  double area = 0;
};

GeometrySummary summarize(const solid::PrintableMesh& mesh);
GeometrySummary summarize(const std::vector<Outline>& outlines);

struct Summary {
  double milliseconds = 0;
  std::optional<GeometrySummary> geometry;
  Viewport camera;
};

/// `topics` are those of `--summary`. The text always has the time and the geometry.
std::string write_summary_text(const Summary& summary, const std::set<std::string>& topics);
std::string write_summary_json(const Summary& summary, const std::set<std::string>& topics);

}  // namespace kerf::cli::openscad
