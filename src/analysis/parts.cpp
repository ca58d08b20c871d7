#include "analysis/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>

#include "scene/mesh_parts.hpp"
#include "scene/solid_tree.hpp"

namespace kerf {
namespace {

/// Whether an OpenSCAD statement only selects, repeats, moves or colors what it holds, and so joins nothing.
bool only_arranges(const Node& node) {
  constexpr std::array<std::string_view, 14> kStatements{"if",        "for",      "let",   "assign", "echo",
                                                         "assert",    "children", "child", "color",  "multmatrix",
                                                         "translate", "rotate",   "scale", "mirror"};
  return node.unites() && node.name.empty() && std::ranges::count(kStatements, node.statement) != 0;
}

/// Whether a node that is all there is may hold several parts. What makes one shape of its children does not.
bool may_hold_parts(const NodePtr& node) {
  const auto& statement = node->statement;
  return node->unites() && !node->is_2d && with_parts_joined(node) == node &&
         (statement.empty() || !node->name.empty() || only_arranges(*node) || statement == "group" ||
          statement == "render" || statement == "resize");
}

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
  for (const Node* node = last; node->unites() && node->children.size() == 1;) {
    node = node->children[0].get();
    if (encloses(statement.source, node->source)) last = node;
  }
  return *last;
}

/// The first name on the way down through transforms and the like, or else what they hold.
std::string part_name(const Node& top) {
  constexpr std::array kShapes{"group", "box", "sphere", "cylinder", "torus", "plane", "mesh"};
  const Node* node = &last_call_of(top);
  while (node->name.empty() && node->unites() && node->children.size() == 1) node = node->children[0].get();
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

/// The children of `node` that are not empty, with `path` leading to it. With `splits`, a statement that only arranges
/// several things gives way to those.
void add_children(const Node& node, NodePath& path, bool splits, std::vector<Part>& parts) {
  for (path.push_back(0); path.back() < node.children.size(); ++path.back()) {
    const Node& child = *node.children[path.back()];
    if (is_empty_node(child)) continue;
    const size_t first = parts.size();
    if (splits && only_arranges(child)) add_children(child, path, true, parts);
    if (parts.size() > first + 1) continue;
    parts.resize(first);
    parts.push_back({part_name(child), child.source, path});
  }
  path.pop_back();
}

/// Makes each part an object, in a color of its own and moved away from the middle.
class Explosion {
 public:
  Explosion(const glm::dvec3& middle, double factor, Scene& scene)
      : middle_(middle), factor_(factor), first_color_(static_cast<MaterialId>(scene.materials.size())) {
    for (const auto& color : kColors) scene.add_material({.color = color, .roughness = kModelMaterial.roughness});
  }

  /// `parts` are those within the node, in order, and it is at `depth` on their paths.
  NodePtr apply(const NodePtr& node, std::span<const Part> parts, size_t depth) {
    if (parts.front().path.size() == depth) return move_part(node);
    const auto group = enter(*node);
    while (!parts.empty()) {
      const auto index = parts.front().path[depth];
      const size_t count =
          std::ranges::find_if(parts, [&](const Part& part) { return part.path[depth] != index; }) - parts.begin();
      group->children[index] = apply(node->children[index], parts.first(count), depth + 1);
      parts = parts.subspan(count);
    }
    frames_.pop_back();
    return group;
  }

 private:
  static constexpr std::array<glm::vec3, 6> kColors{{{0.80F, 0.50F, 0.10F},
                                                     {0.06F, 0.30F, 0.70F},
                                                     {0.16F, 0.52F, 0.14F},
                                                     {0.36F, 0.20F, 0.62F},
                                                     {0.04F, 0.50F, 0.50F},
                                                     {0.62F, 0.60F, 0.54F}}};

  [[gnu::noinline]] std::shared_ptr<Node> enter(const Node& node) {
    frames_.push_back(frames_.back() * node.transform);
    auto group = std::make_shared<Node>(node);
    group->shape = CsgOp::group;
    return group;
  }

  [[gnu::noinline]] NodePtr move_part(const NodePtr& part) {
    const auto bounds = transformed(finite_bounds(*part), frames_.back());
    const auto offset = bounds.empty() ? glm::dvec3(0) : factor_ * (bounds.center() - middle_);
    const Node* inner = part.get();
    while (!inner->material && inner->children.size() == 1) inner = inner->children[0].get();
    const bool has_own_color = inner->material.has_value();
    return make_node({.children = {part},
                      .transform = translation(glm::inverse(glm::dmat3(frames_.back())) * offset),
                      .material = first_color_ + (has_own_color ? 0 : colored_++ % kColors.size())});
  }

  glm::dvec3 middle_;
  double factor_;
  MaterialId first_color_, colored_ = 0;
  std::vector<glm::dmat4> frames_{glm::dmat4(1)};
};

}  // namespace

std::vector<Part> parts_of(const NodePtr& tree, bool is_model) {
  std::vector<Part> parts;
  if (is_model) parts = {{part_name(*tree), tree->source}};
  for (NodePtr node = tree;;) {
    if (is_model && !may_hold_parts(node)) break;
    auto path = is_model ? parts.front().path : NodePath();
    std::vector<Part> children;
    add_children(*node, path, is_model, children);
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
  const auto parts = parts_of(tree, scene.kind != Scene::Kind::composed);
  return parts.size() < 2 ? tree : Explosion(finite_bounds(*tree).center(), explosion, scene).apply(tree, parts, 0);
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
  while (node->unites() && node->children.size() == 1 && !node->is_2d) descend(0);
  if (node->is_2d) {
    warnings.emplace_back("a 2D model has no volume until it is extruded, and is left out");
    return make_node(std::move(solid));
  }
  solid.rounded_to_six_digits |= node->rounded_to_six_digits;
  solid.children = {without_materials(make_solid_tree(node, warnings))};
  return make_node(std::move(solid));
}

}  // namespace kerf
