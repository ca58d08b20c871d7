// `rotate_extrude`: a profile's x becomes the radius and its y the height.
#pragma once

#include "modeling/convex.hpp"
#include "scad/tree.hpp"

namespace kerf::scad {

/// OpenSCAD refuses such a profile, and the functions here give nothing for it.
constexpr std::string_view kCrossesAxis = " is left out, as its shape lies on both sides of the axis";

/// Keeps the booleans of the sheet. With `smooth` its surfaces are true ones.
NodePtr revolved(const Node& sheet, const op::RotateExtrude& rotation, bool smooth, const std::stop_token& stop);

/// The faceted solid, for the operations that need its corners.
struct RevolvedRegion {
  modeling::Region profile;  ///< To the right of the axis.
  Facets facets;
  glm::dmat4 transform{1};

  [[nodiscard]] Triangles surface(const std::stop_token& stop) const;
  [[nodiscard]] modeling::Pieces pieces(const std::stop_token& stop) const;
};
std::optional<RevolvedRegion> revolved_region(const modeling::Region& profile, const op::RotateExtrude& rotation);

}  // namespace kerf::scad
