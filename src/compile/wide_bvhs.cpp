#include "compile/wide_bvhs.hpp"

namespace kerf {
namespace {

/// By their binary `NodeRef`s.
using Roots = std::map<gpu::NodeRef, gpu::NodeRef>;

/// Where traversal enters a segment of nodes: at the root of the scene or of an instance, or from a merged BVH. A
/// member of that is seldom entered by itself, and stays binary.
Roots roots_in(const CompiledScene& compiled) {
  std::vector<bool> is_member(compiled.instances.size());
  for (const auto& merged : compiled.members)
    std::fill_n(is_member.begin() + merged.first_member, merged.member_count, true);
  Roots roots;
  for (size_t i = 0; i < compiled.instances.size(); ++i) {
    const auto root = compiled.instances[i].root;
    if (is_member[i] || root >= REF_TRIANGLES || !roots.emplace(root, root).second) continue;
    if (compiled.members[i].member_count == 0) continue;
    const auto& segment = *compiled.nodes.segment_at(root);
    for (const auto& node : *segment.items) {
      for (const auto child : {node.children.x, node.children.y}) {
        if (child < segment.first) roots.emplace(child, child);
      }
    }
  }
  if (compiled.animated_instances.empty() && compiled.root < REF_TRIANGLES) roots.emplace(compiled.root, compiled.root);
  return roots;
}

}  // namespace

void WideBvhs::update(const CompiledScene& compiled) {
  const auto previous = std::exchange(forests_, {});
  nodes_ = {};
  roots_ = roots_in(compiled);
  for (const auto& [first, end, binary] : compiled.nodes.segments()) {
    Key key{binary, first, nodes_.size()};
    for (auto root = roots_.lower_bound(first); root != roots_.end() && root->first < end; ++root)
      key.roots.push_back(root->first);
    auto forest = previous.contains(key) ? previous.at(key) : nullptr;
    if (!forest) {
      auto fresh = collapse_bvh({*binary, static_cast<gpu::NodeRef>(first)}, key.roots, next_index(nodes_));
      // Only a merged BVH refers to other segments, and a version of the scene that shares it shares those.
      for (auto& node : fresh.nodes) {
        for (auto& child : node.children) child = child < first ? root_for(child) : child;
      }
      forest = std::make_shared<const WideForest>(std::move(fresh));
    }
    for (size_t i = 0; i < key.roots.size(); ++i) roots_[key.roots[i]] = forest->roots[i];
    nodes_.append(member_of(forest, forest->nodes));
    forests_.emplace(std::move(key), std::move(forest));
  }
}

gpu::NodeRef WideBvhs::root_for(gpu::NodeRef binary) const {
  const auto found = roots_.find(binary);
  return found == roots_.end() ? binary : found->second;
}

}  // namespace kerf
