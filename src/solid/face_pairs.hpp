// Which faces of one cell cross each other there. Boxes in doubles rule out most, and never one that does.
#pragma once

#include <functional>
#include <span>

#include "solid/cell.hpp"

namespace kerf::solid {

inline bool has_vertex(const glm::uvec3& corners, std::uint32_t vertex) {
  return corners.x == vertex || corners.y == vertex || corners.z == vertex;
}

/// A cell has one for each fragment.
struct CellFace {
  GridPlane plane;
  glm::uvec3 corners;
  std::uint32_t triangle;
  const Term* term;
  bool faces_reference;  ///< The cell's reference point is in front of it.

  [[nodiscard]] bool is_regular() const { return term->kind == Term::Kind::regular_mesh; }
};

/// An edge of one face passes through another. That is exact, but the point may be just outside the cell.
struct Piercing {
  std::uint32_t low, high;
  const CellFace *pierced, *face;
  std::uint32_t half_edge;
  bool enters;  ///< From its low vertex, which is then in front.

  [[nodiscard]] std::tuple<std::uint32_t, std::uint32_t, const CellFace*> point() const { return {low, high, pierced}; }
};

class FacePairs {
 public:
  FacePairs(const GridMesh& mesh, const Cell& cell, std::span<const CellFace> faces);

  std::vector<Piercing> piercings;

  /// Three faces that may have a point in common, within `box`.
  struct Triple {
    std::array<const CellFace*, 3> faces;
    Bounds box;
  };
  /// Returns how many it has tested.
  size_t for_each_triple(const std::function<void(const Triple&)>& visit) const;

 private:
  /// A face that another may cross, within `box`.
  struct Partner {
    Bounds box;
    std::uint32_t face;
  };

  void cross(std::uint32_t first, std::uint32_t second);

  const GridMesh& mesh_;
  const Cell& cell_;
  std::span<const CellFace> faces_;
  std::vector<Partner> partners_;      ///< For each face, those after it.
  std::vector<std::uint32_t> starts_;  ///< Of each face's, and their end.
};

}  // namespace kerf::solid
