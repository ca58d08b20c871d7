#include "modeling/subtrees.hpp"

#include "scene/facets.hpp"
#include "util/hash.hpp"
#include "util/overloaded.hpp"

namespace kerf::modeling {
namespace {

[[gnu::noinline]] Subtree survey_primitive(const Node::Shape& shape) {
  const auto* mesh = std::get_if<MeshPtr>(&shape);
  const auto bounds = shape_bounds(shape);
  const bool is_prism = std::visit(
      Overloaded{[](const Box& /*box*/) { return true; },
                 [](const Cone& cone) { return cone.radius == cone.top_radius && cone.facets.degrees == 360; },
                 [](const MeshPtr& sheet) { return !sheet->outlines.empty(); },
                 [](const auto& /*other*/) { return false; }},
      shape);
  return {hash_values(hash_shape(shape, 0), reinterpret_cast<std::uintptr_t>(mesh != nullptr ? mesh->get() : nullptr)),
          1, bounds, mesh != nullptr || facet_count(shape), is_prism && bounds.low.z == 0 && bounds.high.z == 1};
}

[[gnu::noinline]] void add_operand(Subtree& whole, const Node& node, const Subtree& operand) {
  const auto& matrix = node.transform;
  whole.hash = hash_values(whole.hash, operand.hash, matrix);
  whole.primitives += operand.primitives;
  whole.bounds.add(transformed(operand.bounds, matrix, HUGE_VAL));
  whole.is_polyhedral &= operand.is_polyhedral;
  whole.has_materials |= operand.has_materials || node.material;
  whole.is_rounded |= operand.is_rounded || node.rounded_to_six_digits;
  const glm::dvec4 z(0, 0, 1, 0);
  whole.is_sheet &= operand.is_sheet && matrix[2] == z && glm::transpose(matrix)[2] == z;
}

}  // namespace

const Subtree& Subtrees::survey(const Node& node) {
  auto& subtree = subtrees_[&node] = {};
  if (!std::holds_alternative<CsgOp>(node.shape)) return subtree = survey_primitive(node.shape);
  subtree.hash = hash_shape(node.shape, 0);
  for (const auto& child : node.children) add_operand(subtree, *child, survey(*child));
  if (node.children.size() > 1) ++counts_[subtree.hash];
  return subtree;
}

bool Subtrees::is_worth_meshing(const Node& node) const {
  const auto& subtree = of(node);
  return node.children.size() > 1 && subtree.primitives > 1 && subtree.is_polyhedral &&
         (subtree.is_sheet || counts_.at(subtree.hash) > 1);
}

}  // namespace kerf::modeling
