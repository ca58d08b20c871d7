#pragma once

#include <stop_token>

#include "csg/expression.hpp"
#include "scene/cropping.hpp"
#include "scene/scene.hpp"

namespace kerf {

/// The frame, within an object's own, in which its cells fit best: that of the largest part of its tree. Cells are
/// boxes along the axes, so a sponge that is turned inside a larger union would otherwise be cut against its grain.
/// Its origin is near the object, however far away that is.
glm::dmat4 build_frame_of(const CroppedSolid& object);

/// What an object inherits from the groups above it.
struct Inherited {
  MaterialId material = kDefaultMaterial;
  bool rounded_to_six_digits = false;
  auto operator<=>(const Inherited&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

/// Writes an object's tree as an expression over halfspaces, in the frame `build_frame`. The object's own transform and
/// spin are left to its instance.
Solid lower_to_halfspaces(const Node& object, const glm::dmat4& build_frame, Inherited inherited,
                          const std::stop_token& stop);

/// The same, with each primitive as one halfspace, as a mesh is. All must have flat faces.
Solid lower_to_polyhedra(const Node& object, const glm::dmat4& build_frame, Inherited inherited,
                         const std::stop_token& stop);

/// Gives a `Polyhedron` to the halfspace of each of `polyhedra`.
void build_polyhedra(Solid& solid, const std::stop_token& stop);

}  // namespace kerf
