#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "scene/mesh.hpp"

namespace kerf {

/// How a mesh's triangles hang together. Corners at the same position are one vertex, and a corner's index also names
/// the half-edge that leaves it.
struct MeshTopology {
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

  explicit MeshTopology(const Mesh& mesh);

  static std::uint32_t next(std::uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

  std::vector<std::uint32_t> vertex_of;  ///< For each corner, the lowest corner at its position.
  std::vector<std::uint32_t> twin;       ///< The other half-edge, if just two share the edge; else `kNone`.
  std::vector<std::uint32_t> open;       ///< The half-edges that no opposite one cancels, in order.
  std::vector<std::uint32_t> shell_of;   ///< For each triangle, the lowest triangle that shared edges lead to.
};

}  // namespace kerf
