#pragma once

#include <span>

#include "scene/node.hpp"

namespace kerf {

/// Whether a primitive is known to hold all of the convex hull of these points.
bool surely_contains(const Node::Shape& shape, std::span<const glm::dvec3> points);

/// A primitive that equals `node` within `window`, and does not reach far beyond it. Null for a shape that cannot be
/// cropped. `chain` has the transforms from the window's frame down to the node's own, which the result does without.
NodePtr crop_primitive(const Node& node, std::span<const glm::dmat4> chain, const Bounds& window);

/// Whether a box is inside a closed surface or outside it. None if the surface may pass through it.
std::optional<bool> surface_encloses(const Triangles& surface, const Bounds& box);

}  // namespace kerf
