#include "compile/nested_dielectrics.hpp"

#include "bvh/builder.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

constexpr std::uint32_t kPriorities = NO_INDEX >> gpu::VOLUME_PRIORITY_SHIFT;
/// Relative to an instance's coordinates: a few times the kernel's ray offset for a distant origin.
constexpr double kTouchMargin = 1e-4;
/// An instance with more neighbors than this is assumed to touch them anywhere.
constexpr size_t kMaxNeighbors = 64;

struct Neighbor {
  std::uint32_t instance;
  Bounds shared;
};

void find_neighbors(const Bounds& box, std::uint32_t node, const CompiledScene& compiled,
                    std::vector<Neighbor>& found) {
  for (int child = 0; child < 2 && found.size() < kMaxNeighbors; ++child) {
    const auto shared = intersection(box, child_box(compiled.nodes[node], child));
    const auto ref = compiled.nodes[node].children[child];
    if (shared.empty()) continue;
    if (ref < REF_TRIANGLES) {
      find_neighbors(box, ref, compiled, found);
    } else {
      found.push_back({ref & gpu::REF_INDEX_MASK, shared});
    }
  }
}

void note_neighbors(const Volume& volume, CompiledScene& compiled) {
  const glm::dvec3 margin(volume.bounds.finite() ? kTouchMargin * max_component(volume.bounds.reach()) : kSceneExtent);
  std::vector<Neighbor> neighbors;
  const auto reach = volume.bounds.grown(margin);
  if (compiled.has_many_instances) find_neighbors(reach, compiled.root, compiled, neighbors);
  if (const auto floor = compiled.floor.instance; floor != NO_INDEX) {
    const auto shared = intersection(reach, compiled.extents[floor].bounds);
    if (!shared.empty()) neighbors.push_back({floor, shared});
  }
  Bounds touch;
  for (const auto& [instance, shared] : neighbors) {
    if (instance == volume.instance) continue;
    touch.add(shared.grown(margin));
    compiled.has_nesting |= compiled.instance_shading[instance].volume != 0;
  }
  if (neighbors.size() >= kMaxNeighbors) {
    touch = Bounds::everything();
    compiled.has_nesting = true;
  }
  if (touch.empty()) return;
  compiled.has_touching = true;
  compiled.instance_shading[volume.instance].touch_low = {touch.low, 0};
  compiled.instance_shading[volume.instance].touch_high = {touch.high, 0};
}

}  // namespace

void add_volume_priorities(const std::vector<BlasInstance>& instances, const Motions& motions,
                           CompiledScene& compiled) {
  for (const auto& each : instances) {
    if (!each.translucent) continue;
    const auto& blas = *each.blas;
    const auto bounds = blas.bounds.finite() ? motions.sweep(blas.bounds, each.transform) : Bounds::everything();
    const auto sides = abs_linear(motions.at_start(each.transform)) * blas.bounds.size();
    auto& shading = compiled.instance_shading[each.index];
    shading.volume = (next_index(compiled.translucent) % kPriorities + 1) << gpu::VOLUME_PRIORITY_SHIFT;
    if (!bounds.finite()) shading.volume |= gpu::VOLUME_UNBOUNDED;
    shading.thickness = static_cast<float>(bounds.finite() ? -max_component(-sides) / 2 : kSceneExtent);
    compiled.translucent.push_back({each.index, bounds});
  }
  for (const auto& volume : compiled.translucent) note_neighbors(volume, compiled);
  if (compiled.has_nesting && compiled.translucent.size() > kPriorities) {
    fail("the scene has {} translucent objects, and some may overlap; the limit is {}", compiled.translucent.size(),
         kPriorities);
  }
}

}  // namespace kerf
