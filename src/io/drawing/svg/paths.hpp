// SVG's shapes as lines, with the segments that OpenSCAD gives them.
#pragma once

#include "io/drawing/svg/syntax.hpp"

namespace kerf::drawings {

struct Subpath {
  Polyline points;
  bool is_closed = false;  ///< If not, OpenSCAD takes its stroke.
};

/// In the element's user units. None if it is no shape. Throws `SvgError` if it is malformed.
std::optional<std::vector<Subpath>> trace_shape(pugi::xml_node element, const Fineness& fineness, Ledger& ledger);

}  // namespace kerf::drawings
