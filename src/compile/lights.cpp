#include "compile/lights.hpp"

#include <algorithm>
#include <map>

#include "compile/emitters.hpp"
#include "compile/light_tree.hpp"

namespace kerf {
namespace {

/// Shared among all emitters. Each doubling costs a step in the tree.
constexpr size_t kRunBudget = 8192;

gpu::Light device_light(const Sun& sun) {
  const double half_chord = std::sin(glm::radians(sun.diameter) / 4);
  return {.place = {-sun.direction, 0},
          .reach = {2 * half_chord * half_chord, 0, 0, 0},
          .color = {sun.irradiance, 0},
          .kind = gpu::LIGHT_SUN,
          .order = NO_INDEX};
}

gpu::Light device_light(const PointLight& point) {
  glm::dvec4 falloff(0, 0, 0, 1);
  if (const auto& spot = point.spot) {
    const double rim = std::cos(glm::radians(spot->outer_angle));
    falloff = glm::dvec4(spot->direction, -rim) / std::max(std::cos(glm::radians(spot->inner_angle)) - rim, 1e-5);
  }
  return {.place = {point.position, 0},
          .reach = falloff,
          .color = {point.intensity, 0},
          .kind = gpu::LIGHT_POINT,
          .order = NO_INDEX};
}

gpu::Light box_light(const Glow& glow, std::uint32_t instance) {
  if (glow.bounds.empty()) return {.kind = gpu::LIGHT_BOX, .instance = instance, .order = NO_INDEX};
  const auto size = glow.bounds.size();
  const double filled = glow.area / std::max(2 * (size.x * size.y + size.y * size.z + size.z * size.x), glow.area);
  return {.place = {glow.bounds.center(), 0},
          .reach = {size / 2.0, 0},
          .color = {glow.area > 0 ? glow.radiance * filled : glm::dvec3(0), 0},
          .kind = gpu::LIGHT_BOX,
          .instance = instance,
          .order = NO_INDEX};
}

/// By how much a placement scales areas, on average.
double area_scale(const Placement& placement, const Motions& motions) {
  return std::pow(std::abs(glm::determinant(motions.at_start(placement))), 2.0 / 3);
}

void add_runs(const PlacedBody& placed, const Emitter& emitter, const Motions& motions, FlatScene& flat,
              std::vector<LightLeaf>& leaves) {
  const auto& body = placed.body;
  auto& role = flat.roles[placed.instance];
  role.first_light = next_index(flat.lights);
  role.first_leaf = body.first_leaf;
  role.leaves_per_light = emitter.leaves_per_run;

  std::uint32_t first = 0;
  for (const auto& run : emitter.runs) {
    auto light = box_light(run, placed.instance);
    light.kind = emitter.kind;
    light.first_leaf = body.first_leaf + first;
    light.leaf_count = std::min(emitter.leaves_per_run, body.leaf_count - first);
    first += light.leaf_count;
    if (emitter.kind == gpu::LIGHT_TRIANGLES) light.place = glm::vec4(0);
    if (emitter.is_plain) {
      const auto exact = shape_bounds(*body.shape);
      light.place = {exact.center(), 0};
      light.reach = {exact.size() / 2.0, 0};
      light.color = {run.radiance, 0};
      light.is_plain = 1;
    }
    // Nothing endless can be sampled.
    if (run.bounds.finite()) {
      const auto swept = motions.sweep(run.bounds, placed.placement);
      // A convex body shows a quarter of its area on average.
      const double shown = run.area * area_scale(placed.placement, motions) / 4;
      leaves.push_back(
          {swept.center(), glm::length(swept.size()) / 2, luminance(run.radiance * shown), next_index(flat.lights)});
    }
    flat.lights.push_back(light);
  }
}

}  // namespace

void add_lights(const std::vector<Light>& lights, const std::vector<PlacedBody>& bodies, const Motions& motions,
                FlatScene& flat) {
  for (const auto& light : lights) {
    flat.lights.push_back(std::visit([](const auto& each) { return device_light(each); }, light));
  }
  std::stable_partition(flat.lights.begin(), flat.lights.end(), is_sun_disc);
  std::array<std::vector<LightLeaf>, 2> leaves;
  for (std::uint32_t i = 0; i < flat.lights.size(); ++i) {
    const auto& light = flat.lights[i];
    leaves.at(light.kind == gpu::LIGHT_SUN ? gpu::SUN_TREE : gpu::LAMP_TREE)
        .push_back({light.place, is_sun_disc(light) ? std::sqrt(2 * light.reach.x) : 0, luminance(light.color), i});
  }

  const size_t count = std::ranges::count_if(bodies, [](const PlacedBody& placed) { return placed.body.emits; });
  std::map<std::pair<std::uint32_t, MaterialId>, Emitter> emitters;
  for (const auto& [body, placement, instance] : bodies) {
    if (!body.emits) continue;
    const auto [known, is_new] = emitters.try_emplace({body.root, body.material});
    if (is_new) known->second = emitter_of(body, 1 + kRunBudget / count, flat);
    if (known->second.whole.bounds.finite()) flat.lights.push_back(box_light(known->second.whole, instance));
  }
  flat.lamp_count = next_index(flat.lights);
  for (const auto& placed : bodies) {
    if (!placed.body.emits) continue;
    add_runs(placed, emitters.at({placed.body.root, placed.body.material}), motions, flat, leaves[gpu::LAMP_TREE]);
  }

  flat.light_nodes.resize(leaves.size());
  for (const auto root : {gpu::SUN_TREE, gpu::LAMP_TREE}) add_light_tree(leaves.at(root), root, flat);
}

}  // namespace kerf
