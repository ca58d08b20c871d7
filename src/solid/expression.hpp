#pragma once

#include <span>

#include "scene/node.hpp"
#include "solid/indexed_mesh.hpp"

namespace kerf::solid {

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

/// Booleans of closed meshes. It is built in prefix order too.
class BooleanTree {
 public:
  /// The operands follow, and then `end`.
  void begin(CsgOp operation);
  void end();
  void add(const IndexedMesh& operand, const glm::dmat4& transform, bool is_regular);
  /// A subtree of another, without its negation.
  void add_copy(const BooleanTree& other, const Term* term);

  std::vector<Term> terms;
  IndexedMesh operands;  ///< All in one.

 private:
  void add_term(Term term);
  void add_mesh(std::span<const glm::dvec3> vertices, std::span<const glm::uvec3> triangles, std::uint32_t first_index,
                Term::Kind kind);

  struct Group {
    size_t term;
    bool subtracts;
  };
  std::vector<Group> open_;
};

}  // namespace kerf::solid
