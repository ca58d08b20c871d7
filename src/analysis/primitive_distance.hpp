// Approximate signed distance from a point to a primitive.
#pragma once

#include "scene/node.hpp"

namespace kerf {

struct PickPoint {
  static constexpr double kReachInPixels = 7;

  glm::dvec3 point;
  double pixel = 0;  ///< How wide one is there.
  double time = 0;

  /// How far off a click may be.
  [[nodiscard]] double reach() const { return kReachInPixels * pixel; }
};

/// In world space; accurate only near the surface.
struct SurfaceDistance {
  double height;  ///< Signed distance from the surface.
  glm::dvec3 normal;
};

/// None if the primitive's bounds are beyond the search radius.
std::optional<SurfaceDistance> distance_to_primitive(const Node::Shape& shape, const glm::dmat4& to_world,
                                                     const PickPoint& pick_point);

/// The point is in object space.
bool is_inside(const Node::Shape& shape, const glm::dvec3& point);

/// The same for a tree, with the point in its parent's space.
bool contains(const Node& node, const glm::dvec3& in_parent, double time);

}  // namespace kerf
