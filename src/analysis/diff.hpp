// What has changed between two solids.
#pragma once

#include "scene/scene.hpp"
#include "solid/indexed_mesh.hpp"

namespace kerf {

/// By default, what is thinner is no change.
constexpr double kDiffTolerance = 0.01;

/// The material that only one of the solids has.
struct SolidChange {
  /// A connected piece of it.
  struct Region {
    double volume;
    glm::dvec3 center;  ///< Of its mass.
    Bounds bounds;
  };

  double volume = 0;
  std::vector<Region> regions;  ///< The largest first.
  solid::IndexedMesh mesh;      ///< Of them all.
};

struct SolidDiff {
  SolidChange added, removed;
};

/// The meshes are closed. A region that is nowhere as thick as `tolerance` is no change.
SolidDiff diff_solids(const solid::IndexedMesh& old, const solid::IndexedMesh& now, double tolerance,
                      const std::stop_token& stop);

/// What was added in green and what was removed in red, in what was kept, which is gray and seen through.
Scene make_diff_scene(const solid::IndexedMesh& now, const SolidDiff& diff);

}  // namespace kerf
