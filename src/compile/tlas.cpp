#include "compile/tlas.hpp"

#include <algorithm>

#include "bvh/builder.hpp"

namespace kerf {
namespace {

FloatBox world_box(const PlacedBody& placed, const Motions& motions) {
  const auto& transform = placed.placement.transform;
  // What rounding the transform to floats may move each side by.
  const auto error = abs_linear(transform) * placed.body.bounds.reach() + glm::abs(glm::dvec3(transform[3]));
  return float_box(motions.sweep(placed.body.bounds, placed.placement).grown(error * double{ROUNDING}));
}

void add_instance(PlacedBody& placed, FlatScene& flat) {
  auto& [body, placement, instance] = placed;
  instance = next_index(flat.instances);
  flat.instances.push_back({.frame = frame_of(placement.transform),
                            .root = body.root,
                            .material = body.material,
                            .mover = placement.moves() ? next_index(flat.moving_instances) : NO_INDEX,
                            .is_inside_out = static_cast<gpu::uchar>(body.inside_out),
                            .is_convex = static_cast<gpu::uchar>(body.convex),
                            .is_clipped = static_cast<gpu::uchar>(body.clipped)});
  flat.roles.push_back({.touch_low = glm::vec4(1), .touch_high = glm::vec4(-1), .first_light = NO_INDEX});
  if (!placement.moves()) return;
  auto& mover = flat.moving_instances.emplace_back(mover_of(placement, instance));
  mover.low = {body.bounds.low, 0};
  mover.high = {body.bounds.high, 0};
}

/// The same tree less one leaf. It shares all nodes but those above that leaf.
std::uint32_t without(std::uint32_t leaf, std::uint32_t link, std::vector<gpu::BvhNode>& nodes) {
  if (link >= LINK_TRIANGLES) return link == leaf ? LINK_END : link;
  auto node = nodes[link];
  node.links = {without(leaf, node.links.x, nodes), without(leaf, node.links.y, nodes)};
  if (node.links == nodes[link].links) return link;
  if (node.links.x == LINK_END || node.links.y == LINK_END) return std::min(node.links.x, node.links.y);
  nodes.push_back(node);
  return next_index(nodes) - 1;
}

class RefitPlan {
 public:
  explicit RefitPlan(FlatScene& flat) : flat_(flat) {}

  /// Notes the boxes below a node that must follow a moving instance, and returns whether there are any.
  bool visit(std::uint32_t node, size_t depth) {
    bool any = false;
    for (int child = 0; child < 2; ++child) {
      const auto link = flat_.nodes[node].links[child];
      const auto slot = 2 * node + child;
      if (link < LINK_TRIANGLES) {
        if (!visit(link, depth + 1)) continue;
        levels_.resize(std::max(levels_.size(), depth + 1));
        levels_[depth].push_back(slot);
      } else {
        const auto mover = flat_.instances[link & gpu::LINK_INDEX_MASK].mover;
        if (mover == NO_INDEX) continue;
        flat_.moving_instances[mover].slot = slot;
      }
      any = true;
    }
    return any;
  }

  void write() const {
    for (size_t depth = levels_.size(); depth-- > 0;) {
      flat_.refit_slots.insert(flat_.refit_slots.end(), levels_[depth].begin(), levels_[depth].end());
      flat_.refit_ends.push_back(next_index(flat_.refit_slots));
    }
  }

 private:
  FlatScene& flat_;
  std::vector<std::vector<std::uint32_t>> levels_;
};

}  // namespace

void add_top_level(std::vector<PlacedBody>& bodies, std::optional<double> ground, const Motions& motions,
                   FlatScene& flat) {
  // The tree is shaped by all the space that each body will ever sweep, so refitting can only improve it.
  std::vector<FloatBox> boxes(bodies.size());
  std::ranges::transform(bodies, boxes.begin(), [&](const PlacedBody& placed) { return world_box(placed, motions); });
  const auto bvh = build_bvh(boxes, {.first_leaf = LINK_INSTANCE}, flat.nodes);
  flat.root = bvh.root;

  for (const auto index : bvh.order) add_instance(bodies[index], flat);
  if (ground) flat.ground = {*ground, without(LINK_INSTANCE | bodies.back().instance, bvh.root, flat.nodes)};
  if (bodies.size() < 2) return;
  RefitPlan plan(flat);
  plan.visit(bvh.root, 0);
  plan.write();
}

}  // namespace kerf
