// Snaps a click near the edge of a section's cap to that edge.
#pragma once

#include "analysis/inspection.hpp"
#include "analysis/primitive_distance.hpp"

namespace kerf {

/// The nearest point of an edge within reach of the spot, which is in the plane of the inspection's cut. If that edge
/// is straight, and the point of it that is square with `from` is in reach too, it is that one.
std::optional<glm::dvec3> edge_near(const NodePtr& tree, const Inspection& inspection, const PickPoint& pick_point,
                                    const std::optional<glm::dvec3>& from = {});

}  // namespace kerf
