// Finds the corner, the edge or the face that a click means.
#pragma once

#include "analysis/inspection.hpp"
#include "analysis/primitive_distance.hpp"

namespace kerf {

/// Something to measure from.
struct Landmark {
  enum class Kind { point, corner, edge, face, hole, boss, ball };

  Kind kind = Kind::point;
  glm::dvec3 point{0};      ///< Of what is round, its center.
  glm::dvec3 direction{0};  ///< Of length 1: along an edge or an axis, or out of a face.
  double diameter = 0;
  int sides = 0;  ///< Of what is round, if it has facets.
};

/// The line of sight through a click.
struct Sightline {
  glm::dvec3 origin, direction;
  std::optional<double> hit;  ///< The distance to what the picture shows there.
  double pixel = 0;           ///< How wide one is at the subject.
  double time = 0;
};

/// The nearest corner within reach that can be seen, or else edge, or else the face that was hit. There is none for a
/// mesh with no inside, nor beside meshes of over half a million triangles.
std::optional<Landmark> snap(const NodePtr& tree, const Inspection& inspection, const Bounds& subject,
                             const Sightline& line);

}  // namespace kerf
