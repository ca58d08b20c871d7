#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "bvh/instance_transform.hpp"
#include "csg/halfspace.hpp"
#include "csg/polyhedron.hpp"
#include "scene/bounds.hpp"

namespace kerf {

/// The material of the solid that a term describes.
using Label = std::uint16_t;
/// Several materials: an intersection then has that of its first operand, a union that of the first one present.
constexpr Label kMixed = 0xFFFF;

/// A boolean expression over halfspaces is stored in prefix order: each term is followed by its operands.
struct Term {
  enum class Op : std::uint8_t {
    inside,  ///< Of a halfspace.
    all,     ///< With no operands, all of space.
    any,
  };

  std::uint32_t size = 1;   ///< The number of terms in this subtree.
  std::uint32_t index = 0;  ///< Into `Solid::halfspaces` or, for `all` and `any`, into `Solid::bounds`.
  Label label = 0;
  Op op = Op::inside;
  bool negated = false;
};
using Expression = std::vector<Term>;

/// Calls `visit` with each operand of a term, until it returns false.
template <class Visit>
void for_each_operand(const Term* term, Visit visit) {
  for (const Term* operand = term + 1; operand != term + term->size; operand += operand->size) {
    if (!visit(operand)) return;
  }
}

/// A mesh in a boolean, as a cell tests it. Its surface's `shape` is filled in once its BVH has its offset in the
/// scene's arrays.
struct MeshOperand {
  std::uint32_t surface;
  MeshPtr mesh;
  std::vector<MaterialId> materials;  ///< If it has its own look: one for each part.
  bool rounded_to_six_digits;
};

/// One object, in its own frame.
struct Solid {
  Expression expression;
  std::vector<Halfspace> halfspaces;
  std::vector<Bounds> bounds;  ///< Each encloses a term, before negation, at all times.

  // What kernels read, with indices that are local to the solid.
  std::vector<gpu::Surface> surfaces;  ///< One for each halfspace.
  std::vector<gpu::LocalFrame> frames;
  std::vector<gpu::AnimatedTransform> animated_surfaces;
  Motions motions;
  std::vector<MeshOperand> meshes;

  std::vector<PolyhedralOperand> polyhedra;
  bool favors_triangles = false;  ///< It is polyhedral and at rest, and is best traced with no cells.
  /// No face has a texture or normals, or a tolerance of its own because its numbers have six digits.
  bool has_plain_faces = false;

  [[nodiscard]] const Polyhedron& polyhedron(std::uint32_t halfspace) const {
    return *halfspaces[halfspace].polyhedron;
  }
  /// Around all that may be left of the polyhedra.
  [[nodiscard]] Bounds polyhedral_bounds() const;
  /// A cell that tests a mesh traverses its BVH, so such cells are kept this small.
  [[nodiscard]] double mesh_cell_size() const;
};

/// The expression pruned to `region`, where most halfspaces are simply true or false. It has no terms if the solid has
/// no surface there.
Expression pruned_to(const Solid& solid, const Expression& expression, const Bounds& region);

/// The same, with a given classification of each halfspace.
Expression pruned_by(const Solid& solid, const Expression& expression, const Bounds& region,
                     const std::function<Containment(std::uint32_t)>& classify);

}  // namespace kerf
