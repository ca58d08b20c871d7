// Which parts clash, and how near the others come.
#pragma once

#include "analysis/check/measured_solid.hpp"
#include "analysis/check/mesh_tree.hpp"

namespace kerf::checking {

struct MeshedPart {
  NodePtr solid;
  double sagitta = 0;
  Estimate volume;
  bool is_rounded = false;            ///< To six digits.
  std::optional<MeshTree> surface;    ///< None if it is empty.
  std::vector<glm::dvec3> witnesses;  ///< A point of each of its bodies.
};

MeshedPart mesh_part(const NodePtr& solid, const std::stop_token& stop);

/// Fills in the report's clashes and gaps. No part is empty. A gap is listed up to `farthest`.
void find_clearances(const std::vector<MeshedPart>& parts, double farthest, const std::stop_token& stop,
                     CheckReport& report);

}  // namespace kerf::checking
