// The vertices of the result within one cell, and the stubs that they leave on lines. See arrangement.hpp.
#pragma once

#include <span>

#include "solid/cell.hpp"

namespace kerf::solid {

/// An edge is followed from its vertex with the lesser index. Here a triangle crosses it.
struct EdgeStub {
  std::uint32_t low;        ///< That vertex.
  std::uint32_t half_edge;  ///< Three times its triangle, plus the corner that it starts at.
  std::uint32_t crossing;
  Density jump;  ///< What the multiplicity of the half-edge's triangle gains.
};

/// On the line where two triangles cross.
struct LineStub {
  std::uint32_t first, second;  ///< The triangles, in order.
  std::uint32_t crossing;
  Density starts;  ///< How many more of the first one's edges start here than end.
};

struct Stubs {
  std::vector<glm::dvec3> crossings;
  std::vector<EdgeStub> on_edges;
  std::vector<LineStub> on_lines;
};

/// `multiplicities` has an item for each half-edge: that of its triangle where the edge starts. Cells write different
/// items. Returns a count of the crossings that it has looked at.
size_t find_stubs(const GridMesh& mesh, const Cell& cell, std::span<Density> multiplicities, Stubs& stubs);

}  // namespace kerf::solid
