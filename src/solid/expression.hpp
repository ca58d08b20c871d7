#pragma once

#include <span>

#include "scene/node.hpp"
#include "solid/indexed_mesh.hpp"

namespace kerf::solid {

/// A caller's number for what a solid is made of, or for the source of a face. It is not negative.
using Label = int;
/// Of a group whose operands differ. An intersection then has the label of its first operand, and a union that of the
/// first one present.
constexpr Label kMixed = -1;

/// The labels of a face: `x` is that of the solid behind it, and `y` that of the operand's face that it is part of.
using Paint = glm::ivec2;

struct PaintedMesh {
  IndexedMesh mesh;
  std::vector<Paint> paints;  ///< One a triangle.
};

/// What an expression is at a point: `x` is 1 inside and 0 outside, and `y` is the label there times `x`. It may also
/// be a sum or a difference of those.
using Density = glm::ivec2;

/// A boolean expression is stored in prefix order: each term is followed by its operands.
struct Term {
  enum class Kind : std::uint8_t {
    all,  ///< With no operands, all of space.
    any,
    /// A mesh that is known not to pass through itself. If it does a little, the result is still closed.
    regular_mesh,
    mesh,  ///< All points whose winding number is not zero.
  };

  Kind kind = Kind::any;
  bool negated = false;
  std::uint32_t size = 1;            ///< The number of terms in this subtree.
  std::uint32_t first = 0, end = 0;  ///< Of a mesh: its triangles, in the list that goes with the expression.
  std::uint32_t first_vertex = 0, vertex_end = 0;
  Label label = 0;
  int winding = 0;  ///< Of a mesh, at the reference point that goes with the expression.

  [[nodiscard]] bool is_mesh() const { return kind >= Kind::regular_mesh; }
};

void for_each_operand(const Term* term, const auto& visit) {
  for (const Term* operand = term + 1; operand != term + term->size; operand += operand->size) visit(operand);
}

/// 1 inside and 0 outside, given the meshes' winding numbers. It asks for no more of those than it needs.
///
/// It is a polynomial: a product for an intersection, and De Morgan's dual for a union. So it is linear in the winding
/// number of each regular mesh, and what that mesh's own faces add to the result does not depend on that number.
int evaluate(const Term* term, const auto& winding_of) {
  int value = 0;
  if (term->is_mesh()) {
    value = winding_of(*term);
    if (term->kind == Term::Kind::mesh) value = value != 0 ? 1 : 0;
  } else {
    const bool all = term->kind == Term::Kind::all;
    unsigned product = 1;
    for (const Term* operand = term + 1; operand != term + term->size && product != 0; operand += operand->size)
      product *= (all ? 0 : 1) + (all ? 1 : -1) * evaluate(operand, winding_of);
    value = static_cast<int>(all ? product : 1 - product);
  }
  return term->negated ? 1 - value : value;
}

/// The same with the label, which is as linear.
Density density_of(const Term* term, const auto& winding_of) {
  if (term->label != kMixed) return evaluate(term, winding_of) * Density(1, term->label);
  const Term* operand = term + 1;
  auto density = density_of(operand, winding_of);
  const bool all = term->kind == Term::Kind::all;
  while ((operand += operand->size) != term + term->size && (all ? density != Density(0) : density.x != 1)) {
    density =
        all ? density * evaluate(operand, winding_of) : density + (1 - density.x) * density_of(operand, winding_of);
  }
  return density;
}

/// What a group's label is, by those of its operands.
Label label_from_operands(const Term* group);

/// Booleans of closed meshes. It is built in prefix order too.
class BooleanTree {
 public:
  /// The operands follow, and then `end`.
  void begin(CsgOp operation);
  void end();
  void add(const IndexedMesh& operand, const glm::dmat4& transform, bool is_regular, Paint paint = Paint(0));
  /// A result of booleans, whose faces keep their labels.
  void add(const PaintedMesh& operand, Label label);
  /// A subtree of another, without its negation.
  void add_copy(const BooleanTree& other, const Term* term);

  std::vector<Term> terms;
  IndexedMesh operands;            ///< All in one.
  std::vector<Label> face_labels;  ///< One for each of those triangles.

 private:
  void add_term(Term term);
  void add_mesh(std::span<const glm::dvec3> vertices, std::span<const glm::uvec3> triangles, std::uint32_t first_index,
                Term::Kind kind, Label label);

  struct Group {
    size_t term;
    bool subtracts;
  };
  std::vector<Group> open_;
};

}  // namespace kerf::solid
