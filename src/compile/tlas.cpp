#include "compile/tlas.hpp"

#include <algorithm>

#include "bvh/builder.hpp"

namespace kerf {
namespace {

FloatBox world_box(const BlasInstance& instance, const Motions& motions) {
  const auto& matrix = instance.transform.matrix;
  // Rounding the transform to floats may move each side by this much.
  const auto error = abs_linear(matrix) * instance.blas->bounds.reach() + glm::abs(glm::dvec3(matrix[3]));
  return float_box(motions.sweep(instance.blas->bounds, instance.transform).grown(error * double{ROUNDING_ERROR}));
}

void add_instance(BlasInstance& instance, CompiledScene& compiled) {
  const auto& transform = instance.transform;
  instance.index = next_index(compiled.instances);
  compiled.instances.push_back({.frame = local_frame_of(transform.matrix),
                                .root = instance.blas->root,
                                .material = instance.material,
                                .animated = transform.moves() ? next_index(compiled.animated_instances) : NO_INDEX,
                                .is_inside_out = static_cast<gpu::uchar>(instance.inside_out),
                                .is_convex = static_cast<gpu::uchar>(instance.convex),
                                .is_clipped = static_cast<gpu::uchar>(instance.clipped)});
  compiled.instance_shading.push_back(
      {.touch_low = glm::vec4(1), .touch_high = glm::vec4(-1), .first_light = NO_INDEX});
  if (!transform.moves()) return;
  auto& animated = compiled.animated_instances.emplace_back(animated_transform(transform, instance.index));
  animated.low = {instance.blas->bounds.low, 0};
  animated.high = {instance.blas->bounds.high, 0};
}

/// The same tree less one leaf. It shares all nodes but those above that leaf.
std::uint32_t without(std::uint32_t leaf, std::uint32_t ref, std::vector<gpu::BvhNode>& nodes) {
  if (ref >= REF_TRIANGLES) return ref == leaf ? REF_END : ref;
  auto node = nodes[ref];
  node.children = {without(leaf, node.children.x, nodes), without(leaf, node.children.y, nodes)};
  if (node.children == nodes[ref].children) return ref;
  if (node.children.x == REF_END || node.children.y == REF_END) return std::min(node.children.x, node.children.y);
  nodes.push_back(node);
  return next_index(nodes) - 1;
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

void add_tlas(std::vector<BlasInstance>& instances, std::optional<double> ground, const Motions& motions,
              CompiledScene& compiled) {
  // The tree is built over swept bounds, so a refit can only tighten it.
  std::vector<FloatBox> boxes(instances.size());
  std::ranges::transform(instances, boxes.begin(),
                         [&](const BlasInstance& placed) { return world_box(placed, motions); });
  std::vector<gpu::BvhNode> nodes;
  const auto bvh = build_bvh(boxes, {.first_leaf = REF_INSTANCE}, nodes);
  for (const auto index : bvh.order) add_instance(instances[index], compiled);

  const auto relocated = [first = next_index(compiled.nodes)](gpu::NodeRef ref) {
    return ref < REF_TRIANGLES ? first + ref : ref;
  };
  compiled.root = relocated(bvh.root);
  if (ground) compiled.ground = {*ground, relocated(without(REF_INSTANCE | instances.back().index, bvh.root, nodes))};
  for (auto& node : nodes) node.children = {relocated(node.children.x), relocated(node.children.y)};
  compiled.nodes.append(std::move(nodes));

  if (instances.size() < 2) return;
  RefitPlan plan(compiled);
  plan.visit(compiled.root, 0);
  plan.write();
}

}  // namespace kerf
