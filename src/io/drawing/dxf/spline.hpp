#pragma once

#include "io/drawing/drawing.hpp"
#include "io/drawing/dxf/records.hpp"

namespace kerf::drawings {

/// The curve of a SPLINE entity, with so many segments for each span. Empty, with a warning, if it defines none.
Polyline trace_spline(const DxfRecord& entity, int segments, Ledger& ledger);

}  // namespace kerf::drawings
