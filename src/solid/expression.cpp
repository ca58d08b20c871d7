#include "solid/expression.hpp"

#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::solid {

Label label_from_operands(const Term* group) {
  Label label = group->size > 1 ? group[1].label : 0;
  if (group->kind == Term::Kind::any)
    for_each_operand(group, [&](const Term* operand) { label = operand->label == label ? label : kMixed; });
  return label;
}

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
  group.label = label_from_operands(&group);
  open_.pop_back();
}

void BooleanTree::add_mesh(std::span<const glm::dvec3> vertices, std::span<const glm::uvec3> triangles,
                           std::uint32_t first_index, Term::Kind kind, Label label) {
  if (operands.triangles.size() + triangles.size() > limits::kMeshedTriangles)
    fail("its operands have more than {} triangles, which is the limit for a mesh", limits::kMeshedTriangles);
  Term term{.kind = kind,
            .first = static_cast<std::uint32_t>(operands.triangles.size()),
            .first_vertex = static_cast<std::uint32_t>(operands.vertices.size()),
            .label = label};
  for (const auto& each : triangles) operands.triangles.push_back(each + (term.first_vertex - first_index));
  operands.vertices.insert(operands.vertices.end(), vertices.begin(), vertices.end());
  term.end = operands.triangles.size();
  term.vertex_end = operands.vertices.size();
  add_term(term);
}

void BooleanTree::add(const IndexedMesh& operand, const glm::dmat4& transform, bool is_regular, Paint paint) {
  add_mesh(operand.vertices, operand.triangles, 0, is_regular ? Term::Kind::regular_mesh : Term::Kind::mesh, paint.x);
  face_labels.resize(operands.triangles.size(), paint.y);
  for (auto& vertex : std::span(operands.vertices).last(operand.vertices.size()))
    vertex = transform * glm::dvec4(vertex, 1);
  if (glm::determinant(glm::dmat3(transform)) >= 0) return;
  for (auto& triangle : std::span(operands.triangles).last(operand.triangles.size())) std::swap(triangle.y, triangle.z);
}

void BooleanTree::add(const PaintedMesh& operand, Label label) {
  add_mesh(operand.mesh.vertices, operand.mesh.triangles, 0, Term::Kind::regular_mesh, label);
  for (const auto& paint : operand.paints) face_labels.push_back(paint.y);
}

void BooleanTree::add_copy(const BooleanTree& other, const Term* term) {
  if (term->is_mesh()) {
    face_labels.insert(face_labels.end(), other.face_labels.begin() + term->first,
                       other.face_labels.begin() + term->end);
    return add_mesh(std::span(other.operands.vertices).first(term->vertex_end).subspan(term->first_vertex),
                    std::span(other.operands.triangles).first(term->end).subspan(term->first), term->first_vertex,
                    term->kind, term->label);
  }
  bool subtracts = false;
  for_each_operand(term, [&](const Term* operand) { subtracts |= operand->negated; });
  begin(subtracts ? CsgOp::subtract : term->kind == Term::Kind::all ? CsgOp::intersect : CsgOp::unite);
  for_each_operand(term, [&](const Term* operand) { add_copy(other, operand); });
  end();
}

}  // namespace kerf::solid
