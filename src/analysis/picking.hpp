// From a point that a ray has hit to the primitive that made the surface there.
#pragma once

#include "analysis/inspection.hpp"
#include "analysis/primitive_distance.hpp"

namespace kerf {

/// The shown primitive whose surface is at the spot or, on a section's cap, the body that is cut there.
std::optional<NodePath> primitive_at(const Node& tree, const Inspection& inspection, const PickPoint& spot);

}  // namespace kerf
