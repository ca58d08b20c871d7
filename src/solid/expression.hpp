#pragma once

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
  int winding = 0;                   ///< Of a mesh, at the reference point that goes with the expression.

  [[nodiscard]] bool is_mesh() const { return kind >= Kind::regular_mesh; }
};

/// 1 inside and 0 outside, at the point that the terms' winding numbers are of.
///
/// It is a polynomial: a product for an intersection, and De Morgan's dual for a union. So it is linear in the winding
/// number of each regular mesh, and what that mesh's own faces add to the result does not depend on that number.
inline int evaluate(const Term* term) {
  int value = term->kind == Term::Kind::regular_mesh ? term->winding : term->winding != 0 ? 1 : 0;
  if (!term->is_mesh()) {
    const bool all = term->kind == Term::Kind::all;
    unsigned product = 1;
    for (const Term* operand = term + 1; operand != term + term->size && product != 0; operand += operand->size)
      product *= all ? evaluate(operand) : 1 - evaluate(operand);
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

  std::vector<Term> terms;
  IndexedMesh operands;  ///< All in one.
  /// Where the vertices of each mesh end.
  std::vector<std::uint32_t> vertex_ends;

 private:
  void add_term(Term term);

  struct Group {
    size_t term;
    bool subtracts;
  };
  std::vector<Group> open_;
};

}  // namespace kerf::solid
