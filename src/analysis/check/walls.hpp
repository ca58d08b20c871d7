#pragma once

#include "analysis/check/printed_solid.hpp"

namespace kerf::checking {

struct WallFindings {
  std::vector<Finding> thin;        ///< The largest first. Each is placed where it is thinnest.
  std::optional<Finding> thinnest;  ///< Even if it passes.
};

/// A thickness is the width of the material: the length of a chord that is normal to the surface at both ends. An edge,
/// the tip of a wedge or cone, and a burr are not thin.
WallFindings find_thin_walls(const PrintedSolid& solid, double limit);

}  // namespace kerf::checking
