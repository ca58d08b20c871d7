#include "compile/emitters.hpp"

#include <algorithm>
#include <bit>
#include <glm/gtc/color_space.hpp>
#include <numbers>
#include <set>
#include <span>

namespace kerf {
namespace {

/// A solid emitter is split into more boxes only if that cuts their total area below this fraction.
constexpr double kWorthwhileArea = 0.6;
constexpr int kProbesAlongEdge = 4;

/// An estimate. Emission that it misses is still found by BSDF sampling.
glm::dvec3 mean_of_map(const gpu::Texture& map, std::uint32_t triangle, const CompiledScene& compiled) {
  const auto* uvs = &compiled.vertex_uvs[size_t{3} * triangle];
  glm::dvec3 sum(0);
  for (int i = 0; i < kProbesAlongEdge * kProbesAlongEdge; ++i) {
    const auto [far, across] = std::div(i, kProbesAlongEdge);
    const auto u = (glm::vec2(far, across) + 0.5F) / float{kProbesAlongEdge};
    const auto uv = glm::mix(uvs[0], glm::mix(uvs[1], uvs[2], u.y), std::sqrt(u.x));
    const auto at = glm::fract(glm::vec2(glm::dot(map.u_row, uv), glm::dot(map.v_row, uv)) + map.offset);
    if (!std::isfinite(at.x + at.y)) continue;
    const glm::uvec2 size(map.width, map.height);
    const auto texel = glm::min(glm::uvec2(at * glm::vec2(size)), size - 1U);
    sum += glm::convertSRGBToLinear(glm::vec3(compiled.bitmaps[map.first_texel + texel.y * size.x + texel.x]) / 255.0F);
  }
  return sum / double{kProbesAlongEdge * kProbesAlongEdge};
}

EmissiveRegion triangle_emission(std::uint32_t index, const gpu::Material& material, const CompiledScene& compiled) {
  const auto& corners = compiled.triangles[index].corners;
  EmissiveRegion region{
      .area = glm::length(glm::cross(glm::dvec3(corners[1] - corners[0]), glm::dvec3(corners[2] - corners[0]))) / 2,
      .radiance = material.emission};
  for (const auto& corner : corners) region.bounds.add(glm::dvec3(corner));
  if (material.first_texture == NO_INDEX) return region;
  const auto& map = compiled.textures[material.first_texture + gpu::MAP_EMISSION];
  if (map.width > 0 && size_t{3} * index < compiled.vertex_uvs.size())
    region.radiance *= mean_of_map(map, index, compiled);
  return region;
}

/// Estimated from the brightest material in the cell's decision program.
EmissiveRegion cell_emission(const gpu::Cell& cell, const CompiledScene& compiled) {
  EmissiveRegion region{.bounds = {cell.low, cell.high}};
  region.area = region.bounds.area();
  const auto show = [&](std::uint32_t material) {
    region.radiance = glm::max(region.radiance, glm::dvec3(compiled.materials[material].emission));
  };
  // Jumps go backwards only.
  for (std::set<std::uint32_t> open{std::bit_cast<std::uint32_t>(cell.high.w)}; !open.empty();) {
    const auto at = open.extract(std::prev(open.end())).value();
    const auto step = compiled.steps[at];
    if (const auto material_override = compiled.surfaces[step.x / sizeof(gpu::Surface)].material_override;
        material_override != NO_INDEX)
      show(material_override);
    for (const std::uint32_t jump : {step.y >> 16, step.y & 0xFFFF}) {
      if (jump < gpu::TERMINAL) open.insert(at - jump);
      if (jump >= gpu::TERMINAL && jump != gpu::TERMINAL_EMPTY) show(jump - gpu::TERMINAL);
    }
  }
  return region;
}

EmissiveRegion merged(std::span<const EmissiveRegion> parts, gpu::uint kind) {
  EmissiveRegion sum;
  for (const auto& part : parts) {
    if (part.radiance == glm::dvec3(0)) continue;
    sum.bounds.add(part.bounds);
    sum.area += part.area;
    sum.radiance += part.radiance * part.area;
  }
  if (sum.area > 0) sum.radiance /= sum.area;
  if (kind == gpu::LIGHT_BOX) sum.area = std::min(sum.area, sum.bounds.area());
  if (kind == gpu::LIGHT_SPHERE) sum.area = sum.bounds.area() * std::numbers::pi / 6;
  return sum;
}

Emitter group_leaves(std::span<const EmissiveRegion> leaves, size_t max_regions, gpu::uint kind) {
  const size_t length = (leaves.size() + max_regions - 1) / max_regions;
  Emitter emitter{kind, static_cast<std::uint32_t>(length), {}, merged(leaves, kind)};
  for (size_t first = 0; first < leaves.size(); first += length) {
    emitter.regions.push_back(merged(leaves.subspan(first, std::min(length, leaves.size() - first)), kind));
  }
  return emitter;
}

double box_area(const Emitter& emitter) {
  double area = 0;
  for (const auto& region : emitter.regions) area += region.bounds.area();
  return area;
}

}  // namespace

Emitter emitter_of(const BlasInstance& instance, size_t max_regions, const CompiledScene& compiled) {
  const bool has_triangles = instance.blas->triangles != nullptr;
  std::vector<EmissiveRegion> leaves;
  for (auto i = instance.blas->first_leaf(), end = i + instance.blas->leaf_count(); i < end; ++i) {
    leaves.push_back(
        has_triangles
            ? triangle_emission(
                  i, compiled.materials[instance.is_mesh() ? instance.material : compiled.face_materials[i].surface],
                  compiled)
            : cell_emission(compiled.cells[i - REF_CELL], compiled));
  }
  if (has_triangles) return group_leaves(leaves, max_regions, gpu::LIGHT_TRIANGLES);
  const auto* sphere = std::get_if<Sphere>(instance.shape);
  const bool is_round = sphere != nullptr && sphere->sides == 0;
  if ((is_round || std::holds_alternative<Box>(*instance.shape)) && !instance.translucent && !instance.clipped &&
      compiled.materials[instance.material].alpha == 1) {
    auto plain = group_leaves(leaves, 1, is_round ? gpu::LIGHT_SPHERE : gpu::LIGHT_BOX);
    plain.is_analytic = true;
    return plain;
  }

  auto best = group_leaves(leaves, 1, gpu::LIGHT_BOX);
  for (size_t regions = 2; regions < 2 * std::min(max_regions, leaves.size()); regions *= 2) {
    auto finer = group_leaves(leaves, regions, gpu::LIGHT_BOX);
    if (box_area(finer) < kWorthwhileArea * box_area(best)) best = std::move(finer);
  }
  return best;
}

}  // namespace kerf
