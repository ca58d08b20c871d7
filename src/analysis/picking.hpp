// Maps a hit point to the primitive that made the surface there.
#pragma once

#include "analysis/inspection.hpp"
#include "analysis/primitive_distance.hpp"

namespace kerf {

/// The visible primitive whose surface is at the point or, on a section's cap, the primitive that is cut there.
std::optional<NodePath> primitive_at(const Node& tree, const Inspection& inspection, const PickPoint& pick_point);

}  // namespace kerf
