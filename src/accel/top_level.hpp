#pragma once

#include <cstdint>
#include <vector>

#include "accel/flat_scene.hpp"
#include "accel/placement.hpp"

namespace kerf {

/// A mesh or a solid whose own BVH is built.
struct Body {
  std::uint32_t root = LINK_END;
  Bounds bounds;
  glm::dmat4 grain{1};  ///< The frame that it was built in, within its node's.
  MaterialId material = kDefaultMaterial;
  glm::vec3 emission{0};  ///< Of its brightest material.
};

struct PlacedBody {
  Body body;
  Placement placement;
};

/// Adds the instances, a light for each one that emits, the BVH over them, and the plan by which the device refits it.
/// `ground` is the height of the last body, if that is a `Ground`.
void add_top_level(const std::vector<PlacedBody>& bodies, std::optional<double> ground, const Motions& motions,
                   FlatScene& flat);

}  // namespace kerf
