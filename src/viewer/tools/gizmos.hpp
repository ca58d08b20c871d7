#pragma once

#include "session/workspace.hpp"
#include "viewer/tools/projection.hpp"

namespace kerf::viewer {

/// An arrow in the picture, which drags the selected node along an axis, or the section along its normal.
struct Gizmo {
  static constexpr int kSection = 3;

  int axis;
  glm::dvec2 base, tip;
  glm::dvec2 stride;  ///< The window-space displacement of one unit along the arrow.
};

std::vector<Gizmo> gizmos_of(Workspace& workspace, const Projection& projection, double time);

double value_of(const Gizmo& handle, Workspace& workspace);
void set_value(const Gizmo& handle, double value, Workspace& workspace);

}  // namespace kerf::viewer
