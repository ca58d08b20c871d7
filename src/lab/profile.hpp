// Where a frame's traversal work goes: to which objects and source lines, and with how many lanes busy.
#pragma once

#include <array>

#include "lab/trial.hpp"

namespace kerf::lab {

/// One kind of work in one frame.
struct StageWork {
  double count = 0;
  double busy_lanes = 0;  ///< The share of 32 lanes in lockstep that do it together.
};

/// By `gpu::STAGE_NODE` and the rest.
using TraversalWork = std::array<StageWork, gpu::STAGE_COUNT>;
inline constexpr std::array kStageNames{"BVH steps", "triangle tests", "surface tests", "shading"};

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
  bool are_lanes_measured = false;  ///< Otherwise they are upper bounds for the megakernel, from each pixel's work.
};

/// Draws one sample with a build that counts. The renderer has the workload's scene, and one device.
SceneProfile profile_scene(Renderer& renderer, const Workload& workload, const Progress& progress);

/// Such as "Lanes busy: 34% in BVH steps, 21% in triangle tests, 80% in shading."
std::string describe_lanes(const SceneProfile& profile);

}  // namespace kerf::lab
