#include "compile/lights.hpp"

#include <algorithm>
#include <map>

#include "compile/emitters.hpp"
#include "compile/light_tree.hpp"

namespace kerf {
namespace {

/// The budget for all emitters together. Each doubling adds a level to the light tree.
constexpr size_t kRunBudget = 8192;

gpu::Light device_light(const Sun& sun, const glm::dvec3& /*origin*/) {
  const double half_chord = std::sin(glm::radians(sun.diameter) / 4);
  return {.position = {-sun.direction, 0},
          .extent = {2 * half_chord * half_chord, 0, 0, 0},
          .color = {sun.irradiance, 0},
          .kind = gpu::LIGHT_SUN,
          .leaf_index = NO_INDEX};
}

gpu::Light device_light(const PointLight& point, const glm::dvec3& origin) {
  glm::dvec4 falloff(0, 0, 0, 1);
  if (const auto& spot = point.spot) {
    const double rim = std::cos(glm::radians(spot->outer_angle));
    falloff = glm::dvec4(spot->direction, -rim) / std::max(std::cos(glm::radians(spot->inner_angle)) - rim, 1e-5);
  }
  return {.position = {point.position - origin, 0},
          .extent = falloff,
          .color = {point.intensity, 0},
          .kind = gpu::LIGHT_POINT,
          .leaf_index = NO_INDEX};
}

gpu::Light box_light(const EmissiveRegion& region, std::uint32_t instance) {
  if (region.bounds.empty()) return {.kind = gpu::LIGHT_BOX, .instance = instance, .leaf_index = NO_INDEX};
  const auto size = region.bounds.size();
  const double filled = region.area / std::max(2 * (size.x * size.y + size.y * size.z + size.z * size.x), region.area);
  return {.position = {region.bounds.center(), 0},
          .extent = {size / 2.0, 0},
          .color = {region.area > 0 ? region.radiance * filled : glm::dvec3(0), 0},
          .kind = gpu::LIGHT_BOX,
          .instance = instance,
          .leaf_index = NO_INDEX};
}

/// The mean factor by which a transform scales areas.
double area_scale(const InstanceTransform& instance, const Motions& motions) {
  return std::pow(std::abs(glm::determinant(motions.at_start(instance))), 2.0 / 3);
}

void add_runs(const BlasInstance& object, const Emitter& emitter, const Motions& motions, CompiledScene& compiled,
              std::vector<LightLeaf>& leaves) {
  const auto& blas = *object.blas;
  auto& shading = compiled.instance_shading[object.index];
  shading.first_light = next_index(compiled.lights);
  shading.first_leaf = blas.first_leaf();
  shading.leaves_per_light = emitter.leaves_per_region;

  std::uint32_t first = 0;
  for (const auto& region : emitter.regions) {
    auto light = box_light(region, object.index);
    light.kind = emitter.kind;
    light.first_leaf = blas.first_leaf() + first;
    light.leaf_count = std::min(emitter.leaves_per_region, blas.leaf_count() - first);
    first += light.leaf_count;
    if (emitter.kind == gpu::LIGHT_TRIANGLES) light.position = glm::vec4(0);
    if (emitter.is_analytic) {
      const auto exact = shape_bounds(*object.shape);
      light.position = {exact.center(), 0};
      light.extent = {exact.size() / 2.0, 0};
      light.color = {region.radiance, 0};
      light.is_analytic = 1;
    }
    // Unbounded emitters cannot be sampled.
    if (region.bounds.finite()) {
      const auto swept_bounds = motions.sweep(region.bounds, object.transform);
      // The mean projected area of a convex solid is a quarter of its surface area (Cauchy).
      const double shown = region.area * area_scale(object.transform, motions) / 4;
      leaves.push_back({swept_bounds.center(), glm::length(swept_bounds.size()) / 2, luminance(region.radiance * shown),
                        next_index(compiled.lights)});
    }
    compiled.lights.push_back(light);
  }
}

}  // namespace

void add_lights(const std::vector<Light>& lights, const std::vector<BlasInstance>& instances, const Motions& motions,
                CompiledScene& compiled) {
  for (const auto& light : lights) {
    compiled.lights.push_back(std::visit([&](const auto& each) { return device_light(each, compiled.origin); }, light));
  }
  std::stable_partition(compiled.lights.begin(), compiled.lights.end(), is_sun_disc);
  std::array<std::vector<LightLeaf>, 2> leaves;
  for (std::uint32_t i = 0; i < compiled.lights.size(); ++i) {
    const auto& light = compiled.lights[i];
    leaves.at(light.kind == gpu::LIGHT_SUN ? gpu::DISTANT_LIGHT_TREE : gpu::LOCAL_LIGHT_TREE)
        .push_back({light.position, is_sun_disc(light) ? std::sqrt(2 * light.extent.x) : 0, luminance(light.color), i});
  }

  const size_t count = std::ranges::count_if(instances, [](const BlasInstance& object) { return object.emits; });
  std::map<std::pair<const Blas*, MaterialId>, Emitter> emitters;
  for (const auto& object : instances) {
    if (!object.emits) continue;
    const auto [known, is_new] = emitters.try_emplace({object.blas, object.material});
    if (is_new) known->second = emitter_of(object, 1 + kRunBudget / count, compiled);
    if (known->second.whole.bounds.finite()) compiled.lights.push_back(box_light(known->second.whole, object.index));
  }
  compiled.simple_light_count = next_index(compiled.lights);
  for (const auto& object : instances) {
    if (!object.emits) continue;
    add_runs(object, emitters.at({object.blas, object.material}), motions, compiled, leaves[gpu::LOCAL_LIGHT_TREE]);
  }

  compiled.light_nodes.resize(leaves.size());
  for (const auto root : {gpu::DISTANT_LIGHT_TREE, gpu::LOCAL_LIGHT_TREE})
    add_light_tree(leaves.at(root), root, compiled);
}

}  // namespace kerf
