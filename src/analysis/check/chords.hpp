// Where material is narrow: the chords through it that are normal to the surface at both ends, or nearly so.
//
// Behind each triangle is a prism, as deep as the search. What the prism holds of another triangle, of an edge or of a
// vertex is projected back, with the depth at each corner. An edge has all the normals between those of its two faces,
// so a ridge or a groove can oppose a face whatever its own angle. Two grooves that oppose each other make a neck.
#pragma once

#include "analysis/check/printed_solid.hpp"

namespace kerf::checking {

/// Parallel chords that start on one triangle.
struct ChordBundle {
  /// A convex polygon, a segment or a point. In w is the length of the chord from there.
  std::vector<glm::dvec4> corners;
  glm::dvec3 direction;
  double taper = 0;  ///< The sine of the angle at which the two sides converge.
  std::uint32_t triangle = 0, opposite = 0;
  bool is_neck = false;  ///< Its corners are then those of a strip of the face beside it.

  [[nodiscard]] glm::dvec4 shortest() const {
    return std::ranges::min(corners, {}, [](auto& each) { return each.w; });
  }
  [[nodiscard]] glm::dvec4 center() const;
  [[nodiscard]] glm::dvec3 midpoint(const glm::dvec4& chord) const {
    return glm::dvec3(chord) + chord.w / 2 * direction;
  }
  [[nodiscard]] std::vector<Triangle> triangles() const;
  [[nodiscard]] double area() const;
};

/// All that are shorter than `depth`.
std::vector<ChordBundle> find_normal_chords(const PrintedSolid& solid, double depth);

/// Those bundles that end on an edge or a vertex have no area. These are the rest of the chords between the same faces.
std::vector<ChordBundle> find_flanks(const PrintedSolid& solid, const std::vector<ChordBundle>& bundles, double depth);

}  // namespace kerf::checking
