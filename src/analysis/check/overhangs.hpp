// What a printer would have to lay on air. Down is -Z, and the bed is at the solid's lowest point.
#pragma once

#include "analysis/check/printed_solid.hpp"

namespace kerf::checking {

struct OverhangFindings {
  std::vector<Finding> unsupported;  ///< The largest first.
  Triangles bridges;                 ///< The overhangs that pass.
  double uncertain_area = 0;         ///< Along the borders between the two.
};

/// The faces that lean from the vertical by more than `degrees`. A point of them passes if some horizontal line through
/// it is held at both ends, and no longer than `bridge`.
OverhangFindings find_overhangs(const PrintedSolid& solid, double degrees, double bridge);

/// The lowest point of each piece that starts in the air, the lowest first.
std::vector<glm::dvec3> find_islands(const PrintedSolid& solid);

}  // namespace kerf::checking
