// Where a frame's traversal work goes: to which objects and source lines, and with how many lanes busy.
#pragma once

#include "lab/trial.hpp"

namespace kerf::lab {

/// Of one frame.
struct TraversalWork {
  double node_steps = 0;
  double triangle_tests = 0;
  double surface_tests = 0;
};

/// An object or a line of source, with its shares of the frame's BVH steps and primitive tests.
struct HotSpot {
  std::string name;
  SourceSpan source;
  double steps = 0;
  double tests = 0;
};

struct SceneProfile {
  TraversalWork work;
  std::vector<HotSpot> objects;     ///< The costliest first. The top-level BVH counts as one.
  std::vector<HotSpot> lines;       ///< Likewise: of the primitives nearest to where the work is done.
  double busy_lanes = 0;            ///< The share of 32 lanes in lockstep that work.
  bool are_lanes_measured = false;  ///< Otherwise that is an upper bound, from each pixel's total work.
};

/// Draws one sample with a build that counts. The renderer has the workload's scene, and one device.
SceneProfile profile_scene(Renderer& renderer, const Workload& workload, const Progress& progress);

/// Such as "34% of the lanes are busy in a BVH step."
std::string describe_lanes(const SceneProfile& profile);

}  // namespace kerf::lab
