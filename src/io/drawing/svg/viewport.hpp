// From the user units within an `svg` element to the space around it.
#pragma once

#include "io/drawing/svg/syntax.hpp"

namespace kerf::drawings {

/// The root element's page, as OpenSCAD lays it out: in millimeters, with Y up.
struct SvgPage {
  glm::dmat3 placement;
  glm::dvec2 view_shift;  ///< The part of its offset that comes from the corner of the `viewBox`.
};

/// `dpi` is for a size with no unit. Without `has_percentages`, a page in percent has a millimeter for each user unit.
SvgPage lay_out_page(pugi::xml_node root, double dpi, bool has_percentages);

/// Of an inner `svg` or a `symbol`. `placer` is the `use` that may give its size.
glm::dmat3 inner_viewport(pugi::xml_node element, pugi::xml_node placer);

}  // namespace kerf::drawings
