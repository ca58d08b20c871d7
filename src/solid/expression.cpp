#include "solid/expression.hpp"

#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::solid {

void BooleanTree::add_term(Term term) {
  term.negated = !open_.empty() && open_.back().subtracts && terms.size() > open_.back().term + 1;
  terms.push_back(term);
}

void BooleanTree::begin(CsgOp operation) {
  add_term({operation == CsgOp::intersect || operation == CsgOp::subtract ? Term::Kind::all : Term::Kind::any});
  open_.push_back({terms.size() - 1, operation == CsgOp::subtract});
}

void BooleanTree::end() {
  auto& group = terms[open_.back().term];
  group.size = terms.size() - open_.back().term;
  if (group.size == 1) group.kind = Term::Kind::any;
  open_.pop_back();
}

void BooleanTree::add(const IndexedMesh& operand, const glm::dmat4& transform, bool is_regular) {
  auto& [vertices, triangles] = operands;
  const size_t first = triangles.size();
  if (first + operand.triangles.size() > limits::kMeshedTriangles)
    fail("its operands have more than {} triangles, which is the limit for a mesh", limits::kMeshedTriangles);
  const bool mirrors = glm::determinant(glm::dmat3(transform)) < 0;
  const auto offset = static_cast<std::uint32_t>(vertices.size());
  for (const auto& each : operand.triangles)
    triangles.push_back(offset + (mirrors ? glm::uvec3(each.x, each.z, each.y) : each));
  for (const auto& vertex : operand.vertices) vertices.emplace_back(transform * glm::dvec4(vertex, 1));
  vertex_ends.push_back(vertices.size());
  add_term({.kind = is_regular ? Term::Kind::regular_mesh : Term::Kind::mesh,
            .first = static_cast<std::uint32_t>(first),
            .end = static_cast<std::uint32_t>(triangles.size())});
}

}  // namespace kerf::solid
