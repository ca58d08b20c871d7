#include "compile/nested_dielectrics.hpp"

#include <algorithm>

#include "util/fail.hpp"

namespace kerf {
namespace {

constexpr std::uint32_t kRanks = NO_INDEX >> gpu::LAYER_RANK_SHIFT;
/// As a share of a body's coordinates; a few times the kernel's clearance for a ray that comes from afar.
constexpr double kTouchMargin = 1e-4;
/// A body among more than this many others may touch anywhere.
constexpr size_t kMostNeighbors = 64;

Bounds child_box(const gpu::BvhNode& node, int child) {
  Bounds box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = node.spans[axis][2 * child];
    box.high[axis] = node.spans[axis][2 * child + 1];
  }
  return box;
}

struct Neighbor {
  std::uint32_t instance;
  Bounds shared;
};

void find_neighbors(const Bounds& box, std::uint32_t node, const FlatScene& flat, std::vector<Neighbor>& found) {
  for (int child = 0; child < 2 && found.size() < kMostNeighbors; ++child) {
    const auto shared = overlap(box, child_box(flat.nodes[node], child));
    const auto link = flat.nodes[node].links[child];
    if (shared.empty()) continue;
    if (link < LINK_TRIANGLES) {
      find_neighbors(box, link, flat, found);
    } else {
      found.push_back({link & gpu::LINK_INDEX_MASK, shared});
    }
  }
}

void note_neighbors(const Translucent& body, FlatScene& flat) {
  const glm::dvec3 margin(body.bounds.finite() ? kTouchMargin * max_component(body.bounds.reach()) : kHorizon);
  std::vector<Neighbor> neighbors;
  find_neighbors(body.bounds.grown(margin), flat.root, flat, neighbors);
  Bounds touch;
  for (const auto& [instance, shared] : neighbors) {
    if (instance == body.instance) continue;
    touch.add(shared.grown(margin));
    flat.has_nesting |= flat.roles[instance].layer != 0;
  }
  if (neighbors.size() >= kMostNeighbors) {
    touch = Bounds::everything();
    flat.has_nesting = true;
  }
  if (touch.empty()) return;
  flat.has_touching = true;
  flat.roles[body.instance].touch_low = {touch.low, 0};
  flat.roles[body.instance].touch_high = {touch.high, 0};
}

}  // namespace

void add_layers(const std::vector<PlacedBody>& bodies, const Motions& motions, FlatScene& flat) {
  for (const auto& [body, placement, instance] : bodies) {
    if (!body.translucent) continue;
    const auto bounds = body.bounds.finite() ? motions.sweep(body.bounds, placement) : Bounds::everything();
    const auto sides = abs_linear(motions.at_start(placement)) * body.bounds.size();
    auto& role = flat.roles[instance];
    role.layer = (next_index(flat.translucent) % kRanks + 1) << gpu::LAYER_RANK_SHIFT;
    if (!bounds.finite()) role.layer |= gpu::LAYER_ENDLESS;
    role.thickness = static_cast<float>(bounds.finite() ? -max_component(-sides) / 2 : kHorizon);
    flat.translucent.push_back({instance, bounds});
  }
  if (flat.instances.size() < 2) return;
  for (const auto& body : flat.translucent) note_neighbors(body, flat);
  if (flat.has_nesting && flat.translucent.size() > kRanks) {
    fail("the scene has {} translucent objects, and some may overlap; the limit is {}", flat.translucent.size(),
         kRanks);
  }
}

}  // namespace kerf
