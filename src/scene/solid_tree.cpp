#include "scene/solid_tree.hpp"

#include <algorithm>
#include <unordered_map>

#include "scene/limits.hpp"
#include "scene/mesh_parts.hpp"
#include "scene/mesh_repair.hpp"

namespace kerf {
namespace {

class SolidTreeMaker {
 public:
  explicit SolidTreeMaker(std::vector<std::string>& warnings) : warnings_(warnings) {}

  NodePtr convert(const NodePtr& node) {
    if (const auto found = known_.find(node); found != known_.end()) return found->second;
    auto result = replace_children(settle(node), [&](const NodePtr& child) { return convert(child); });
    if (result != node) known_[node] = result;
    return result;
  }

 private:
  [[gnu::noinline]] NodePtr settle(const NodePtr& given) {
    auto node = with_parts_joined(given);
    const auto* mesh = std::get_if<MeshPtr>(&node->shape);
    const auto solid = mesh != nullptr ? as_solid(*mesh) : SolidMesh{};
    const auto warning = solid.message + (solid.mesh ? "" : ". It is left out");
    if (!solid.message.empty() && warnings_.size() < limits::kWarnings && std::ranges::count(warnings_, warning) == 0)
      warnings_.push_back(warning);
    const bool has_no_inside = mesh != nullptr && !solid.mesh;
    if (!node->spin && !node->is_surface && !has_no_inside) return node;
    const auto copy = std::make_shared<Node>(*node);
    copy->spin.reset();
    copy->is_surface = false;
    if (has_no_inside) copy->shape = CsgOp::unite;
    return copy;
  }

  std::vector<std::string>& warnings_;
  std::unordered_map<NodePtr, NodePtr> known_;
};

}  // namespace

NodePtr make_solid_tree(const NodePtr& tree, std::vector<std::string>& warnings) {
  return SolidTreeMaker(warnings).convert(tree);
}

}  // namespace kerf
