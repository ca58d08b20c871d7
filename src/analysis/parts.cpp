#include "analysis/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>

#include "analysis/picking.hpp"
#include "scene/cropping.hpp"
#include "scene/mesh_parts.hpp"
#include "scene/solid_tree.hpp"
#include "util/fail.hpp"
#include "util/os.hpp"
#include "util/spelling.hpp"

namespace kerf {
namespace {

/// Whether an OpenSCAD statement only selects, repeats, moves or colors what it holds, and so joins nothing.
bool only_arranges(const Node& node) {
  constexpr std::array<std::string_view, 14> kStatements{"if",        "for",      "let",   "assign", "echo",
                                                         "assert",    "children", "child", "color",  "multmatrix",
                                                         "translate", "rotate",   "scale", "mirror"};
  return node.unites() && node.name.empty() && std::ranges::count(kStatements, node.statement) != 0;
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

bool is_call(const Node& node) { return !node.name.empty() && !node.statement.empty(); }

/// The children that add material and are not empty.
std::vector<std::uint32_t> operands_of(const Node& node) {
  std::vector<std::uint32_t> operands;
  const size_t count = node.is(CsgOp::subtract) ? std::min<size_t>(node.children.size(), 1) : node.children.size();
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!is_empty_node(*node.children[i])) operands.push_back(i);
  }
  return operands;
}

/// Whether all that is under the node was written within `call`, and only unions lead down to that.
bool holds_only_children_of(const Node& node, const Node& call) {
  return node.unites() && std::ranges::all_of(node.children, [&](const NodePtr& child) {
           return encloses(call.source, child->source) || is_empty_node(*child) || holds_only_children_of(*child, call);
         });
}

/// A call such as `explode(20) lid();` or `up(5) lid();`, of a module that has no geometry of its own.
bool is_wrapper(const Node& node) {
  // A module that calls itself from the same place is within its own call.
  const auto recurses = [&](const NodePtr& child) { return encloses(node.source, child->source); };
  return is_call(node) && std::ranges::none_of(node.children, recurses) && holds_only_children_of(node, node);
}

bool is_assembly(const Node& node) { return is_call(node) && slug(node.name).find("assembl") != std::string::npos; }

/// The node that tells what a statement makes: past transforms and wrappers, and into what a difference cuts.
const Node& subject_of(const Node& statement) {
  const Node* node = &statement;
  const Node* wrapper = nullptr;
  for (;;) {
    if (wrapper != nullptr && node != wrapper && encloses(wrapper->source, node->source)) wrapper = nullptr;
    if (wrapper == nullptr && is_wrapper(*node)) wrapper = node;
    if (wrapper == nullptr && !node->name.empty()) return *node;
    const auto operands = operands_of(*node);
    const bool is_one_thing = operands.size() == 1 || only_arranges(*node) || wrapper != nullptr;
    if (operands.empty() || !is_one_thing) return *node;
    node = node->children[operands[0]].get();
  }
}

std::string part_name(const Node& statement) {
  const Node& node = subject_of(statement);
  if (node.name.empty()) return kind_of(node);
  return node.is(CsgOp::group) ? std::filesystem::path(node.name).filename().string() : node.name;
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

/// Finds parts under the node at a path.
class PartSearch {
 public:
  explicit PartSearch(const Node& tree, NodePath path = {}) : tree_(tree), path_(std::move(path)) {}

  std::vector<Part> children() {
    for_each_operand(node(), [&](const Node& child) { add(child); });
    return parts_;
  }

  /// Its children, with those that only arrange several things giving way to these.
  std::vector<Part> statements() {
    for_each_operand(node(), [&](const Node& child) { add_statement(child, nullptr); });
    return parts_;
  }

  std::vector<Part> named(const std::vector<std::string>& names) {
    add_named(node(), names);
    return parts_;
  }

 private:
  [[nodiscard]] const Node& node() const { return *node_at(tree_, path_); }

  void for_each_operand(const Node& node, const std::function<void(const Node&)>& visit) {
    for (const auto index : operands_of(node)) {
      path_.push_back(index);
      visit(*node.children[index]);
      path_.pop_back();
    }
  }

  [[gnu::noinline]] void add(const Node& node) { parts_.push_back({part_name(node), node.source, path_}); }

  /// Whether a loop builds one shape out of many bare ones.
  [[nodiscard]] bool is_pattern(const Node& node, std::span<const Part> pieces) const {
    constexpr size_t kFewestPieces = 9;
    const auto is_bare = [&](const Part& piece) { return subject_of(*node_at(tree_, piece.path)).name.empty(); };
    return node.statement == "for" && pieces.size() >= kFewestPieces && std::ranges::all_of(pieces, is_bare);
  }

  /// `wrapper` is the call whose module the node is a statement of, if that only passes on its children.
  void add_statement(const Node& node, const Node* wrapper) {
    if (wrapper != nullptr && encloses(wrapper->source, node.source)) wrapper = nullptr;
    if (wrapper == nullptr && is_wrapper(node)) wrapper = &node;
    const size_t first = parts_.size();
    if (wrapper != nullptr || only_arranges(node) || is_assembly(node))
      for_each_operand(node, [&](const Node& child) { add_statement(child, wrapper); });
    if (parts_.size() > first + 1 && !is_pattern(node, std::span(parts_).subspan(first))) return;
    parts_.resize(first);
    add(node);
  }

  void add_named(const Node& node, const std::vector<std::string>& names) {
    if (std::ranges::count(names, node.name) > 0) return parts_.push_back({node.name, node.source, path_});
    for_each_operand(node, [&](const Node& child) { add_named(child, names); });
  }

  const Node& tree_;
  NodePath path_;
  std::vector<Part> parts_;
};

std::filesystem::path folder_of(const SourceSpan& span) {
  return span.file ? os::lexically_normal(*span.file).parent_path() : "";
}

/// Whether a module is the modeler's own, and not a library's: it is in the folder of the `statement` that led to it.
bool is_own_module(const Node& call, const SourceSpan& statement) {
  return is_call(call) && !call.children.empty() && folder_of(call.children[0]->source) == folder_of(statement);
}

/// A model is often one statement, such as `assembly();` or a library's `generate();`. These are the separate things
/// within that, or else it is the only part.
std::vector<Part> parts_within(const NodePtr& tree, Part whole) {
  const auto statement_of = [&](const Part& part) -> const Node& { return *node_at(*tree, part.path); };
  const auto top = whole.source;
  for (auto path = whole.path;;) {
    const Node& node = *node_at(*tree, path);
    if (node.is_2d || node.is(CsgOp::intersect)) break;
    if (is_own_module(node, top)) std::tie(whole.name, whole.source) = std::tie(node.name, node.source);
    auto children = PartSearch(*tree, path).children();
    if (children.empty()) break;
    if (is_own_module(node, top)) {
      auto statements = PartSearch(*tree, path).statements();
      const auto is_own_part = [&](const Part& part) { return is_own_module(subject_of(statement_of(part)), top); };
      if (statements.size() > 1 && std::ranges::all_of(statements, is_own_part)) return statements;
    }
    if (children.size() == 1) {
      path = children[0].path;
      continue;
    }
    // What can each be switched off by itself can each be made by itself.
    if (std::ranges::all_of(children, [&](const Part& part) { return statement_of(part).statement == "if"; }))
      return children;
    break;
  }
  return {whole};
}

std::vector<Part> parts_of_model(const NodePtr& tree) {
  // Groups that no statement made hold a file, or the objects that it names.
  Part whole{part_name(*tree), tree->source};
  for (NodePtr node = tree; node->statement.empty() && node->unites();) {
    if (node->is_2d || with_parts_joined(node) != node) break;
    auto parts = PartSearch(*tree, whole.path).statements();
    if (parts.size() != 1) return parts;
    node = node->children[parts[0].path.at(whole.path.size())];
    whole = parts[0];
  }
  return node_at(*tree, whole.path)->statement.empty() ? std::vector{whole} : parts_within(tree, whole);
}

void add_candidates(const Node& node, const std::string* own_file, std::map<std::string, bool>& is_in_library) {
  if (own_file == nullptr && !node.statement.empty()) own_file = node.source.file.get();
  if (!node.name.empty() && (is_call(node) ? !is_wrapper(node) : !node.is(CsgOp::group))) {
    const bool is_own = own_file == nullptr || (node.source.file && *node.source.file == *own_file);
    is_in_library.try_emplace(node.name, true).first->second &= !is_own;
  }
  for (const auto index : operands_of(node)) add_candidates(*node.children[index], own_file, is_in_library);
}

/// The tree with `part` in place of the node at that path, and nothing else but what cuts it.
NodePtr isolate_part(const NodePtr& tree, const NodePath& path, NodePtr part) {
  std::vector<const Node*> ancestors{tree.get()};
  for (const auto index : path) ancestors.push_back(ancestors.back()->children[index].get());
  for (size_t depth = path.size(); depth-- > 0;) {
    const Node& above = *ancestors[depth];
    Node holder{.children = {part},
                .transform = above.transform,
                .spin = above.spin,
                .material = above.material,
                .rounded_to_six_digits = above.rounded_to_six_digits,
                .is_2d = above.is_2d};
    if (!above.unites()) {
      std::tie(holder.shape, holder.children) = std::tie(above.shape, above.children);
      holder.children[path[depth]] = part;
    }
    part = make_node(std::move(holder));
  }
  return part;
}

NodePtr shared_node_at(NodePtr node, const NodePath& path) {
  for (const auto index : path) node = node->children[index];
  return node;
}

/// The tree without the parts, which are in order, and which it is at `depth` on the way to.
NodePtr without_parts(const NodePtr& node, std::span<const Part> parts, size_t depth) {
  if (parts.front().path.size() == depth) return make_node({.shape = CsgOp::unite});
  const auto rest = std::make_shared<Node>(*node);
  while (!parts.empty()) {
    const auto index = parts.front().path[depth];
    const size_t count =
        std::ranges::find_if(parts, [&](const Part& part) { return part.path[depth] != index; }) - parts.begin();
    rest->children[index] = without_parts(node->children[index], parts.first(count), depth + 1);
    parts = parts.subspan(count);
  }
  return rest;
}

}  // namespace

std::vector<Part> parts_of(const NodePtr& tree, bool is_model, const std::vector<std::string>& names) {
  for (const auto& name : names) {
    if (!name.empty() && !present_part_names(*tree, {name}).empty()) continue;
    const auto hint = did_you_mean(name, part_candidates(*tree));
    fail("the solid has no part \"{}\"{}", name,
         hint.empty() ? "; a module within a cutter, a hull or a sum is none" : hint);
  }
  auto parts = !names.empty() ? PartSearch(*tree).named(names)
               : is_model     ? parts_of_model(tree)
                              : PartSearch(*tree).children();
  number_repeated_names(parts);
  return parts;
}

std::vector<std::string> part_candidates(const Node& tree) {
  std::map<std::string, bool> is_in_library;
  add_candidates(tree, nullptr, is_in_library);
  std::vector<std::string> names;
  names.reserve(is_in_library.size());
  for (const auto& [name, unused] : is_in_library) names.push_back(name);
  std::stable_partition(names.begin(), names.end(), [&](const std::string& name) { return !is_in_library[name]; });
  return names;
}

std::vector<std::string> present_part_names(const Node& tree, std::vector<std::string> names) {
  std::erase_if(names, [&](const std::string& name) { return PartSearch(tree).named({name}).empty(); });
  return names;
}

NodePtr taken_apart(const NodePtr& tree, const std::vector<Part>& parts, double explosion, Scene& scene) {
  constexpr std::array<glm::vec3, 6> kColors{{{0.80F, 0.50F, 0.10F},
                                              {0.06F, 0.30F, 0.70F},
                                              {0.16F, 0.52F, 0.14F},
                                              {0.36F, 0.20F, 0.62F},
                                              {0.04F, 0.50F, 0.50F},
                                              {0.62F, 0.60F, 0.54F}}};
  if (parts.size() < 2) return tree;
  const auto first_color = static_cast<MaterialId>(scene.materials.size());
  for (const auto& color : kColors) scene.add_material({.color = color, .roughness = kModelMaterial.roughness});
  const auto middle = finite_bounds(*tree).center();
  Node all{.children = {without_parts(tree, parts, 0)}};
  for (size_t colored = 0; const auto& part : parts) {
    const auto node = shared_node_at(tree, part.path);
    const Node* inner = node.get();
    while (!inner->material && inner->children.size() == 1) inner = inner->children[0].get();
    const auto color = first_color + (inner->material ? 0 : colored++ % kColors.size());
    const auto placed = isolate_part(tree, part.path, make_node({.children = {node}, .material = color}));
    const auto bounds = finite_bounds(*placed);
    const auto offset = bounds.empty() ? glm::dvec3(0) : explosion * (bounds.center() - middle);
    all.children.push_back(make_node({.children = {placed}, .transform = translation(offset)}));
  }
  return make_node(std::move(all));
}

NodePtr solid_of(const NodePtr& tree, const Part& part, std::vector<std::string>& warnings) {
  const auto placed = isolate_part(tree, part.path, shared_node_at(tree, part.path));
  const Node* node = placed.get();
  while (node->unites() && node->children.size() == 1 && !node->is_2d) node = node->children[0].get();
  if (node->is_2d) {
    warnings.emplace_back("a 2D model has no volume until it is extruded, and is left out");
    return make_node({.shape = CsgOp::unite});
  }
  return make_node({.shape = CsgOp::unite, .children = {without_materials(make_solid_tree(placed, warnings))}});
}

bool is_unbounded(const Node& solid) {
  const auto bounds = crop_operands(solid).bounds;
  return !bounds.empty() && max_component(bounds.size()) > kSceneExtent / 2;
}

Node whole_solid(const NodePtr& tree, bool is_model, std::vector<std::string>& warnings) {
  Node whole{.shape = CsgOp::unite};
  for (const auto& object : is_model ? std::vector<Part>(1) : parts_of(tree, false)) {
    auto solid = solid_of(tree, object, warnings);
    if (is_unbounded(*solid)) {
      warnings.push_back(fmt::format("{} is unbounded, and is left out", is_model ? "the model" : object.name));
    } else {
      whole.children.push_back(std::move(solid));
    }
  }
  return whole;
}

}  // namespace kerf
