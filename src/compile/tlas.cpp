#include "compile/tlas.hpp"

#include <algorithm>

#include "bvh/builder.hpp"
#include "compile/merging.hpp"

namespace kerf {
namespace {

FloatBox world_box(const InstanceGroup& group, const Motions& motions) {
  Bounds bounds;
  for (const auto* member : group.members) bounds.add(member->blas->bounds);
  const auto& transform = group.members.front()->transform;
  // Rounding the transform to floats may move each side by this much.
  const auto error = abs_linear(transform.matrix) * bounds.reach() + glm::abs(glm::dvec3(transform.matrix[3]));
  return float_box(motions.sweep(bounds, transform).grown(error * double{ROUNDING_ERROR}));
}

void add_instance(BlasInstance& instance, CompiledScene& compiled) {
  const auto& transform = instance.transform;
  instance.index = next_index(compiled.instances);
  compiled.instances.push_back({.frame = local_frame_of(transform.matrix),
                                .root = instance.blas->root,
                                .material = instance.is_mesh() ? instance.material : NO_INDEX,
                                .animated = transform.moves() ? next_index(compiled.animated_instances) : NO_INDEX,
                                .faces = instance.faces,
                                .is_convex = static_cast<gpu::uchar>(instance.convex),
                                .is_clipped = static_cast<gpu::uchar>(instance.clipped),
                                .is_capped = static_cast<gpu::uchar>(instance.capped)});
  compiled.extents.push_back(
      {instance.shape, transformed(instance.blas->bounds, transform.matrix), instance.blas->build_frame});
  compiled.members.push_back({.first_triangle = instance.blas->offsets.triangles});
  compiled.instance_shading.push_back({.touch_low = glm::vec4(1),
                                       .touch_high = glm::vec4(-1),
                                       .first_light = NO_INDEX,
                                       .first_surface = instance.blas->offsets.surfaces,
                                       .surface_count = next_index(instance.blas->surfaces)});
  if (!transform.moves()) return;
  auto& animated = compiled.animated_instances.emplace_back(animated_transform(transform, instance.index));
  animated.low = {instance.blas->bounds.low, 0};
  animated.high = {instance.blas->bounds.high, 0};
}

/// Its members have been added. It is like the first of them in all but its BVH.
std::uint32_t add_merged_instance(const InstanceGroup& group, CompiledScene& compiled) {
  const auto first = group.members.front()->index;
  compiled.instances.emplace_back(compiled.instances[first]).root = group.root;
  compiled.instance_shading.push_back(compiled.instance_shading[first]);
  compiled.members.push_back({.first_member = first, .member_count = next_index(group.members)});
  return next_index(compiled.instances) - 1;
}

/// The ground, or else the first bare plane that rays need treat in no special way; or none.
BlasInstance* find_floor(std::vector<BlasInstance>& instances, const CompiledScene& compiled) {
  if (compiled.ground_height) return &instances.back();
  const auto found = std::ranges::find_if(instances, [](const BlasInstance& each) {
    return std::holds_alternative<Plane>(*each.shape) && !each.transform.moves() && !each.emits && !each.translucent;
  });
  return found == instances.end() ? nullptr : &*found;
}

/// Its BLAS has one surface, and one step that tests it.
void add_floor(BlasInstance& instance, CompiledScene& compiled) {
  add_instance(instance, compiled);
  const auto& blas = *instance.blas;
  const glm::dvec4 own = blas.surfaces.front().shape;
  const auto world = glm::dvec4(glm::dvec3(own), -own.w) * glm::inverse(instance.transform.matrix);
  compiled.floor = {.plane = glm::dvec4(glm::dvec3(world), -world.w) / glm::length(glm::dvec3(world)),
                    .instance = instance.index,
                    .surface = blas.offsets.surfaces,
                    .cell = blas.offsets.cells,
                    .terminal = blas.steps.front().y >> 16};
}

class RefitPlan {
 public:
  explicit RefitPlan(CompiledScene& compiled) : compiled_(compiled) {}

  /// Lists the boxes below a node that need a refit when instances move, and returns whether there are any.
  bool visit(std::uint32_t node, size_t depth) {
    bool any = false;
    for (int child = 0; child < 2; ++child) {
      const auto ref = compiled_.nodes[node].children[child];
      const auto slot = 2 * node + child;
      if (ref < REF_TRIANGLES) {
        if (!visit(ref, depth + 1)) continue;
        levels_.resize(std::max(levels_.size(), depth + 1));
        levels_[depth].push_back(slot);
      } else {
        const auto animated = compiled_.instances[ref & gpu::REF_INDEX_MASK].animated;
        if (animated == NO_INDEX) continue;
        compiled_.animated_instances[animated].slot = slot;
      }
      any = true;
    }
    return any;
  }

  void write() const {
    for (size_t depth = levels_.size(); depth-- > 0;) {
      compiled_.refit_slots.insert(compiled_.refit_slots.end(), levels_[depth].begin(), levels_[depth].end());
      compiled_.refit_ends.push_back(next_index(compiled_.refit_slots));
    }
  }

 private:
  CompiledScene& compiled_;
  std::vector<std::vector<std::uint32_t>> levels_;
};

}  // namespace

void add_tlas(std::vector<BlasInstance>& instances, const Motions& motions, CompiledScene& compiled) {
  auto groups = merge_instances(instances, compiled.nodes);
  const bool merges = groups.size() < instances.size();
  auto* const floor = find_floor(instances, compiled);
  std::erase_if(groups, [&](const InstanceGroup& group) { return group.members.front() == floor; });
  compiled.has_solids = std::ranges::any_of(
      groups, [](const InstanceGroup& group) { return !group.members.front()->blas->cells.empty(); });
  // The tree is built over swept bounds, so a refit can only tighten it.
  std::vector<FloatBox> boxes(groups.size());
  std::ranges::transform(groups, boxes.begin(), [&](const InstanceGroup& group) { return world_box(group, motions); });
  Bounds bounds;
  for (const auto& box : boxes) bounds.add(Bounds{box.low, box.high});
  if (!boxes.empty()) compiled.box = {bounds.low, bounds.high};
  std::vector<gpu::BvhNode> nodes;
  const auto bvh = build_bvh(
      boxes, {.first_leaf = REF_INSTANCE, .max_depth = gpu::MAX_BVH_DEPTH - (merges ? kMaxMergedDepth : 0)}, nodes);
  for (const auto index : bvh.order) {
    for (auto* member : groups[index].members) add_instance(*member, compiled);
  }
  if (floor != nullptr) add_floor(*floor, compiled);
  std::vector<std::uint32_t> leaves;
  for (const auto index : bvh.order) {
    const auto& group = groups[index];
    leaves.push_back(group.members.size() > 1 ? add_merged_instance(group, compiled) : group.members.front()->index);
  }
  const auto named = [&](gpu::NodeRef ref) {
    return ref < REF_TRIANGLES || ref == REF_END ? ref : REF_INSTANCE | leaves[ref & gpu::REF_INDEX_MASK];
  };
  for (auto& node : nodes) node.children = {named(node.children.x), named(node.children.y)};

  const auto relocated = [first = next_index(compiled.nodes)](gpu::NodeRef ref) {
    return ref < REF_TRIANGLES ? first + ref : ref;
  };
  compiled.root = relocated(named(bvh.root));
  for (auto& node : nodes) node.children = {relocated(node.children.x), relocated(node.children.y)};
  compiled.nodes.append(std::move(nodes));

  compiled.has_many_instances = groups.size() > 1;
  if (!compiled.has_many_instances) return;
  RefitPlan plan(compiled);
  plan.visit(compiled.root, 0);
  plan.write();
}

}  // namespace kerf
