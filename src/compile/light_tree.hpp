#pragma once

#include <cstdint>
#include <span>

#include "compile/compiled_scene.hpp"

namespace kerf {

struct LightLeaf {
  glm::dvec3 center;
  double radius;
  float power;
  std::uint32_t light;
};

/// Builds the tree whose root is `compiled.light_nodes[root]`, and records each light's index among the leaves. It
/// reorders `leaves`.
void add_light_tree(std::span<LightLeaf> leaves, std::uint32_t root, CompiledScene& compiled);

}  // namespace kerf
