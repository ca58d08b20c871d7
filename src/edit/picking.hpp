// From a point that a ray has hit to the primitive that made the surface there.
#pragma once

#include "edit/inspection.hpp"

namespace kerf::edit {

struct Spot {
  glm::dvec3 point;
  double pixel = 0;  ///< How wide one is there.
  double time = 0;
};

/// The shown primitive whose surface is at the spot or, on a section's cap, the body that is cut there.
std::optional<NodePath> primitive_at(const Node& tree, const Inspection& inspection, const Spot& spot);

/// The spot's point; but on a section's cap, the edge of the cap if that is within a few pixels.
glm::dvec3 snapped(const Node& tree, const Inspection& inspection, const Spot& spot);

}  // namespace kerf::edit
