#include "analysis/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <glm/gtc/matrix_transform.hpp>
#include <map>
#include <span>

#include "scene/limits.hpp"
#include "scene/mesh_parts.hpp"
#include "scene/mesh_repair.hpp"

namespace kerf {
namespace {

bool joins_children(const Node& node) { return node.is(CsgOp::group) || node.is(CsgOp::unite); }

bool is_empty_node(const Node& node) {
  return std::holds_alternative<CsgOp>(node.shape) &&
         std::ranges::all_of(node.children, [](const NodePtr& child) { return is_empty_node(*child); });
}

bool encloses(const SourceSpan& outer, const SourceSpan& inner) {
  return outer.file && inner.file && *outer.file == *inner.file &&
         std::pair(outer.line, outer.column) <= std::pair(inner.line, inner.column) &&
         std::pair(inner.end_line, inner.end_column) <= std::pair(outer.end_line, outer.end_column);
}

/// The last call of a statement such as `up(5) xrot(90) lid();`, whose transforms are a library's modules.
const Node& last_call_of(const Node& statement) {
  const Node* last = &statement;
  if (statement.statement.empty()) return *last;
  for (const Node* node = last; joins_children(*node) && node->children.size() == 1;) {
    node = node->children[0].get();
    if (encloses(statement.source, node->source)) last = node;
  }
  return *last;
}

/// The first name on the way down through transforms and the like, or else what they hold.
std::string part_name(const Node& top) {
  constexpr std::array kShapes{"group", "box", "sphere", "cylinder", "torus", "plane", "mesh"};
  const Node* node = &last_call_of(top);
  while (node->name.empty() && joins_children(*node) && node->children.size() == 1) node = node->children[0].get();
  if (!node->name.empty())
    return node->is(CsgOp::group) ? std::filesystem::path(node->name).filename().string() : node->name;
  if (!node->statement.empty()) return std::string(node->statement);
  const auto* operation = std::get_if<CsgOp>(&node->shape);
  return operation != nullptr ? name_of(*operation) : kShapes.at(node->shape.index());
}

void number_repeated_names(std::vector<Part>& parts) {
  std::map<std::string, int> totals;
  std::map<std::string, int> numbers;
  for (const auto& part : parts) ++totals[part.name];
  for (auto& part : parts) {
    if (totals[part.name] < 2) continue;
    const auto stem = part.name;
    while (totals.contains(part.name)) part.name = fmt::format("{} #{}", stem, ++numbers[stem]);
  }
}

/// Shared nodes stay shared.
class OperandMaker {
 public:
  explicit OperandMaker(std::vector<std::string>& warnings) : warnings_(warnings) {}

  NodePtr convert(const NodePtr& node) {
    auto& known = known_[node.get()];
    if (known) return known;
    const auto copy = bare_copy(node);
    for (auto& child : copy->children) child = convert(child);
    return known = copy;
  }

 private:
  [[gnu::noinline]] std::shared_ptr<Node> bare_copy(const NodePtr& node) {
    auto copy = std::make_shared<Node>(*kept_.emplace_back(with_parts_joined(node)));
    copy->spin.reset();
    copy->material.reset();
    std::ranges::fill(copy->part_materials, std::nullopt);
    const auto* mesh = std::get_if<MeshPtr>(&copy->shape);
    const auto solid = mesh != nullptr ? as_solid(*mesh) : SolidMesh{};
    const auto warning = solid.message + (solid.mesh ? "" : ". It is left out");
    if (!solid.message.empty() && warnings_.size() < limits::kWarnings && std::ranges::count(warnings_, warning) == 0)
      warnings_.push_back(warning);
    if (mesh != nullptr && !solid.mesh) copy->shape = CsgOp::unite;
    return copy;
  }

  std::vector<std::string>& warnings_;
  std::map<const Node*, NodePtr> known_;
  std::vector<NodePtr> kept_;  ///< So that no address is used twice.
};

}  // namespace

std::vector<Part> parts_of(const NodePtr& tree, bool is_model) {
  std::vector<Part> parts;
  if (is_model) parts = {{part_name(*tree), tree->source}};
  for (NodePtr node = tree;;) {
    // A union that the model spells out makes one part.
    if (is_model && (!joins_children(*node) || node->statement == "union" || with_parts_joined(node) != node)) break;
    const auto path = is_model ? parts.front().path : NodePath();
    std::vector<Part> children;
    for (std::uint32_t i = 0; i < node->children.size(); ++i) {
      const Node& child = *node->children[i];
      if (is_empty_node(child)) continue;
      children.emplace_back(Part{part_name(child), child.source, path}).path.push_back(i);
    }
    if (!is_model || children.size() != 1) {
      parts = std::move(children);
      break;
    }
    node = node->children[children[0].path.back()];
    // A lone part keeps the innermost name that its author gave it.
    if (!node->name.empty()) parts[0].name = children[0].name;
    if (!parts[0].source.file || !node->name.empty()) parts[0].source = node->source;
    parts[0].path = children[0].path;
  }
  number_repeated_names(parts);
  return parts;
}

NodePtr taken_apart(const NodePtr& tree, double explosion, Scene& scene) {
  constexpr std::array<glm::vec3, 6> kColors{{{0.80F, 0.50F, 0.10F},
                                              {0.06F, 0.30F, 0.70F},
                                              {0.16F, 0.52F, 0.14F},
                                              {0.36F, 0.20F, 0.62F},
                                              {0.04F, 0.50F, 0.50F},
                                              {0.62F, 0.60F, 0.54F}}};
  const auto parts = parts_of(tree, scene.kind != Scene::Kind::composed);
  if (parts.size() < 2) return tree;
  const auto first_color = static_cast<MaterialId>(scene.materials.size());
  for (const auto& color : kColors) scene.add_material({.color = color, .roughness = kModelMaterial.roughness});

  // The parts are siblings. The unions above them become groups.
  const auto top = std::make_shared<Node>(*tree);
  auto parent = top;
  for (const auto index : std::span(parts[0].path).first(parts[0].path.size() - 1)) {
    parent->shape = CsgOp::group;
    const auto child = std::make_shared<Node>(*parent->children[index]);
    parent->children[index] = child;
    parent = child;
  }
  parent->shape = CsgOp::group;
  const auto middle = finite_bounds({.children = parent->children}).center();
  MaterialId colored = 0;
  for (const auto& each : parts) {
    auto& part = parent->children[each.path.back()];
    const auto bounds = finite_bounds(*part);
    const auto offset = bounds.empty() ? glm::dvec3(0) : explosion * (bounds.center() - middle);
    const Node* inner = part.get();
    while (!inner->material && inner->children.size() == 1) inner = inner->children[0].get();
    const bool has_own_color = inner->material.has_value();
    part = make_node({.children = {part},
                      .transform = glm::translate(glm::dmat4(1), offset),
                      .material = first_color + (has_own_color ? 0 : colored++ % kColors.size())});
  }
  return top;
}

NodePtr solid_of(const NodePtr& tree, const Part& part, std::vector<std::string>& warnings) {
  Node solid{.shape = CsgOp::unite};
  NodePtr node = tree;
  const auto descend = [&](size_t index) {
    solid.transform *= node->transform;
    solid.rounded_to_six_digits |= node->rounded_to_six_digits;
    node = node->children[index];
  };
  for (const auto index : part.path) descend(index);
  // Copies of a solid that differ only in their place then share a BLAS.
  while (joins_children(*node) && node->children.size() == 1) descend(0);
  solid.children = {OperandMaker(warnings).convert(node)};
  return make_node(std::move(solid));
}

}  // namespace kerf
