// A slicer's multi-material painting: the attribute `slic3rpe:mmu_segmentation` of PrusaSlicer's triangles, and
// `paint_color` of Bambu Studio's and OrcaSlicer's.
//
// It is a tree of subdivisions in hexadecimal digits, read from the last to the first. A digit's low two bits count the
// sides that are halved. If there are any, the high two bits name the corner that the pattern starts from, and the
// children follow, last one first. Otherwise the high bits are a filament's number, where 3 means that more digits
// follow, and 0 is the volume's own filament.
#pragma once

#include <map>

#include "io/mesh/archive.hpp"
#include "io/mesh/model_builder.hpp"

namespace kerf::meshes {

struct PaintedTriangle {
  Corners corners;
  size_t filament = 0;
};

/// Subdivides the triangles of one mesh. First `decode` all of them, and then `close_t_junctions` of each result.
class PaintSubdivider {
 public:
  /// Midpoints are added to `vertices`.
  PaintSubdivider(const XmlFile& xml, std::vector<glm::dvec3>& vertices) : xml_(xml), vertices_(vertices) {}

  /// Appends the leaves of the triangle's tree: the triangle itself, if it is not painted.
  void decode(pugi::xml_node triangle, const Corners& corners, std::vector<PaintedTriangle>& leaves);

  /// Appends the leaf, split wherever a neighbor has halved one of its sides. So a closed mesh stays closed.
  void close_t_junctions(const Corners& leaf, std::vector<Corners>& pieces);

 private:
  void decode_node(const Corners& corners, int depth, std::vector<PaintedTriangle>& leaves);
  unsigned take_digit();
  size_t take_large_filament_number();
  std::uint32_t halve(std::uint32_t a, std::uint32_t b);

  const XmlFile& xml_;
  std::vector<glm::dvec3>& vertices_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> midpoints_;  ///< By the side's ends, lower first.
  size_t splits_ = 0;

  // Of the triangle that is being decoded.
  pugi::xml_node triangle_;
  std::string_view digits_;
  bool is_prusa_ = false;
};

}  // namespace kerf::meshes
