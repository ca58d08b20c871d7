// Regions of the plane as the bytes of files for a laser cutter. Lengths are millimeters, and Y is up.
#pragma once

#include <string>

#include "modeling/shapes.hpp"

namespace kerf::drawings {

/// One path of hairlines, on a page that is the region's bounding box.
std::string write_svg(const modeling::Region& region);

/// Release 12, in the region's own coordinates. Its entities are LINEs: every program reads those, whereas OpenSCAD
/// lacks POLYLINE, and that release lacks LWPOLYLINE.
std::string write_dxf(const modeling::Region& region);

}  // namespace kerf::drawings
