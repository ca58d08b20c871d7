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

void BooleanTree::add_mesh(std::span<const glm::dvec3> vertices, std::span<const glm::uvec3> triangles,
                           std::uint32_t first_index, Term::Kind kind) {
  if (operands.triangles.size() + triangles.size() > limits::kMeshedTriangles)
    fail("its operands have more than {} triangles, which is the limit for a mesh", limits::kMeshedTriangles);
  Term term{.kind = kind,
            .first = static_cast<std::uint32_t>(operands.triangles.size()),
            .first_vertex = static_cast<std::uint32_t>(operands.vertices.size())};
  for (const auto& each : triangles) operands.triangles.push_back(each + (term.first_vertex - first_index));
  operands.vertices.insert(operands.vertices.end(), vertices.begin(), vertices.end());
  term.end = operands.triangles.size();
  term.vertex_end = operands.vertices.size();
  add_term(term);
}

void BooleanTree::add(const IndexedMesh& operand, const glm::dmat4& transform, bool is_regular) {
  add_mesh(operand.vertices, operand.triangles, 0, is_regular ? Term::Kind::regular_mesh : Term::Kind::mesh);
  for (auto& vertex : std::span(operands.vertices).last(operand.vertices.size()))
    vertex = transform * glm::dvec4(vertex, 1);
  if (glm::determinant(glm::dmat3(transform)) >= 0) return;
  for (auto& triangle : std::span(operands.triangles).last(operand.triangles.size())) std::swap(triangle.y, triangle.z);
}

void BooleanTree::add_copy(const BooleanTree& other, const Term* term) {
  if (term->is_mesh()) {
    return add_mesh(std::span(other.operands.vertices).first(term->vertex_end).subspan(term->first_vertex),
                    std::span(other.operands.triangles).first(term->end).subspan(term->first), term->first_vertex,
                    term->kind);
  }
  bool subtracts = false;
  for_each_operand(term, [&](const Term* operand) { subtracts |= operand->negated; });
  begin(subtracts ? CsgOp::subtract : term->kind == Term::Kind::all ? CsgOp::intersect : CsgOp::unite);
  for_each_operand(term, [&](const Term* operand) { add_copy(other, operand); });
  end();
}

}  // namespace kerf::solid
