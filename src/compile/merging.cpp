#include "compile/merging.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <queue>
#include <set>

#include "bvh/builder.hpp"

namespace kerf {
namespace {

/// Merged BVHs are built again at every edit, so they have few leaves: so many for a member, and about so many in all.
constexpr size_t kSubtreesPerMember = 128;
constexpr size_t kSubtreesInAll = 8192;
constexpr size_t kMaxMembers = 1 << 16;

/// Traversal treats the others one by one: it skips, clips or moves them.
bool can_merge(const BlasInstance& instance) {
  return instance.blas->cells.empty() && !instance.transform.moves() && !instance.emits && !instance.translucent &&
         !instance.clipped;
}

std::vector<InstanceGroup> group_by_transform(std::vector<BlasInstance>& instances) {
  using Key = std::pair<std::array<double, 16>, gpu::uchar>;
  struct Open {
    size_t group;
    std::set<const Blas*> blases;
  };
  std::map<Key, Open> open;
  std::vector<InstanceGroup> groups;
  for (auto& instance : instances) {
    if (!can_merge(instance)) {
      groups.push_back({{&instance}});
      continue;
    }
    Key key{{}, instance.faces};
    std::copy_n(glm::value_ptr(instance.transform.matrix), key.first.size(), key.first.begin());
    auto& [group, blases] = open[key];
    // A triangle must name its member, so a BLAS is in a group only once.
    if (blases.empty() || blases.size() == kMaxMembers || blases.contains(instance.blas)) {
      group = groups.size();
      groups.emplace_back();
      blases.clear();
    }
    blases.insert(instance.blas);
    groups[group].members.push_back(&instance);
  }
  for (auto& group : groups)
    std::ranges::sort(group.members, {}, [](const BlasInstance* member) { return member->blas->offsets.triangles; });
  return groups;
}

struct Subtree {
  gpu::NodeRef root;
  FloatBox box;

  [[nodiscard]] float half_area() const {
    const auto size = box.high - box.low;
    return size.x * (size.y + size.z) + size.y * size.z;
  }
  bool operator<(const Subtree& other) const { return half_area() < other.half_area(); }
};

/// Partial re-braiding (Benthin, Woop, Wald and Afra 2017): the largest subtree is replaced by its children, until
/// there are so many.
std::vector<Subtree> open_subtrees(const InstanceGroup& group, size_t count,
                                   const SegmentedArray<gpu::BvhNode>& nodes) {
  std::vector<Subtree> subtrees;
  std::priority_queue<Subtree> inner;
  const auto add = [&](const Subtree& each) {
    each.root < REF_TRIANGLES ? inner.push(each) : subtrees.push_back(each);
  };
  for (const auto* member : group.members) add({member->blas->root, triangle_box(member->blas->bounds)});
  while (!inner.empty() && subtrees.size() + inner.size() < count) {
    const auto& node = nodes[inner.top().root];
    inner.pop();
    for (int child = 0; child < 2; ++child) {
      const auto box = child_box(node, child);
      add({node.children[child], {box.low, box.high}});
    }
  }
  for (; !inner.empty(); inner.pop()) subtrees.push_back(inner.top());
  return subtrees;
}

gpu::NodeRef add_merged_bvh(const std::vector<Subtree>& subtrees, SegmentedArray<gpu::BvhNode>& nodes) {
  std::vector<FloatBox> boxes(subtrees.size());
  std::ranges::transform(subtrees, boxes.begin(), &Subtree::box);
  std::vector<gpu::BvhNode> top;
  const auto bvh = build_bvh(boxes, {.first_leaf = REF_INSTANCE, .max_depth = kMaxMergedDepth}, top);
  const auto linked = [&, first = next_index(nodes)](gpu::NodeRef ref) {
    return ref < REF_TRIANGLES ? first + ref : subtrees[bvh.order[ref & gpu::REF_INDEX_MASK]].root;
  };
  for (auto& node : top) node.children = {linked(node.children.x), linked(node.children.y)};
  nodes.append(std::move(top));
  return linked(bvh.root);
}

}  // namespace

std::vector<InstanceGroup> merge_instances(std::vector<BlasInstance>& instances, SegmentedArray<gpu::BvhNode>& nodes) {
  auto groups = group_by_transform(instances);
  // Copies of one model share their merged BVH.
  std::map<std::vector<const Blas*>, std::vector<InstanceGroup*>> copies;
  size_t members = 0;
  for (auto& group : groups) {
    if (group.members.size() < 2) continue;
    std::vector<const Blas*> blases(group.members.size());
    std::ranges::transform(group.members, blases.begin(), &BlasInstance::blas);
    auto& alike = copies[blases];
    members += alike.empty() ? blases.size() : 0;
    alike.push_back(&group);
  }
  std::vector<const std::vector<InstanceGroup*>*> models;
  models.reserve(copies.size());
  for (const auto& [blases, alike] : copies) models.push_back(&alike);
  // By the scene's order, since that of addresses differs from run to run.
  std::ranges::sort(models, {}, [](const auto* alike) { return alike->front(); });
  for (const auto* alike : models) {
    const auto& group = *alike->front();
    const size_t count = group.members.size() * std::min(kSubtreesInAll / members, kSubtreesPerMember);
    const auto root = add_merged_bvh(open_subtrees(group, count, nodes), nodes);
    for (auto* copy : *alike) copy->root = root;
  }
  return groups;
}

}  // namespace kerf
