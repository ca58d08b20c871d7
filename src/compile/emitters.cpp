#include "compile/emitters.hpp"

#include <algorithm>
#include <bit>
#include <glm/gtc/color_space.hpp>
#include <numbers>
#include <set>
#include <span>

namespace kerf {
namespace {

/// A solid is cut into more boxes only if that leaves less than this share of their area for rays to miss in.
constexpr double kWorthwhileArea = 0.6;
constexpr int kProbesAlongEdge = 4;

double area_of(const Bounds& box) {
  const auto size = box.size();
  return box.empty() ? 0 : 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
}

/// Roughly. Light that this overlooks is still found by chance.
glm::dvec3 mean_of_map(const gpu::Texture& map, std::uint32_t triangle, const FlatScene& flat) {
  const auto* places = &flat.corner_places[size_t{3} * triangle];
  glm::dvec3 sum(0);
  for (int i = 0; i < kProbesAlongEdge * kProbesAlongEdge; ++i) {
    const auto [far, across] = std::div(i, kProbesAlongEdge);
    const auto u = (glm::vec2(far, across) + 0.5F) / float{kProbesAlongEdge};
    const auto place = glm::mix(places[0], glm::mix(places[1], places[2], u.y), std::sqrt(u.x));
    const auto at = glm::fract(glm::vec2(glm::dot(map.across, place), glm::dot(map.down, place)) + map.offset);
    if (!std::isfinite(at.x + at.y)) continue;
    const glm::uvec2 size(map.width, map.height);
    const auto texel = glm::min(glm::uvec2(at * glm::vec2(size)), size - 1U);
    sum += glm::convertSRGBToLinear(glm::vec3(flat.bitmaps[map.first_texel + texel.y * size.x + texel.x]) / 255.0F);
  }
  return sum / double{kProbesAlongEdge * kProbesAlongEdge};
}

Glow triangle_glow(std::uint32_t index, const gpu::Material& material, const FlatScene& flat) {
  const auto& corners = flat.triangles[index].corners;
  Glow glow{
      .area = glm::length(glm::cross(glm::dvec3(corners[1] - corners[0]), glm::dvec3(corners[2] - corners[0]))) / 2,
      .radiance = material.emission};
  for (const auto& corner : corners) glow.bounds.add(glm::dvec3(corner));
  if (material.first_texture == NO_INDEX) return glow;
  const auto& map = flat.textures[material.first_texture + gpu::MAP_EMISSION];
  if (map.width > 0) glow.radiance *= mean_of_map(map, index, flat);
  return glow;
}

/// By the brightest material that the cell's decision program names.
Glow cell_glow(const gpu::Cell& cell, const FlatScene& flat) {
  Glow glow{.bounds = {cell.low, cell.high}};
  glow.area = area_of(glow.bounds);
  const auto show = [&](std::uint32_t material) {
    glow.radiance = glm::max(glow.radiance, glm::dvec3(flat.materials[material].emission));
  };
  // Jumps go backwards only.
  for (std::set<std::uint32_t> open{std::bit_cast<std::uint32_t>(cell.high.w)}; !open.empty();) {
    const auto at = open.extract(std::prev(open.end())).value();
    const auto step = flat.steps[at];
    if (const auto paint = flat.surfaces[step.x / sizeof(gpu::Surface)].paint; paint != NO_INDEX) show(paint);
    for (const std::uint32_t jump : {step.y >> 16, step.y & 0xFFFF}) {
      if (jump < gpu::VERDICT) open.insert(at - jump);
      if (jump >= gpu::VERDICT && jump != gpu::VERDICT_EMPTY) show(jump - gpu::VERDICT);
    }
  }
  return glow;
}

Glow merged(std::span<const Glow> parts, gpu::uint kind) {
  Glow sum;
  for (const auto& part : parts) {
    if (part.radiance == glm::dvec3(0)) continue;
    sum.bounds.add(part.bounds);
    sum.area += part.area;
    sum.radiance += part.radiance * part.area;
  }
  if (sum.area > 0) sum.radiance /= sum.area;
  if (kind == gpu::LIGHT_BOX) sum.area = std::min(sum.area, area_of(sum.bounds));
  if (kind == gpu::LIGHT_BALL) sum.area = area_of(sum.bounds) * std::numbers::pi / 6;
  return sum;
}

Emitter in_runs(std::span<const Glow> leaves, size_t most_runs, gpu::uint kind) {
  const size_t length = (leaves.size() + most_runs - 1) / most_runs;
  Emitter emitter{kind, static_cast<std::uint32_t>(length), {}, merged(leaves, kind)};
  for (size_t first = 0; first < leaves.size(); first += length) {
    emitter.runs.push_back(merged(leaves.subspan(first, std::min(length, leaves.size() - first)), kind));
  }
  return emitter;
}

double box_area(const Emitter& emitter) {
  double area = 0;
  for (const auto& run : emitter.runs) area += area_of(run.bounds);
  return area;
}

}  // namespace

Emitter emitter_of(const Body& body, size_t most_runs, const FlatScene& flat) {
  const bool is_mesh = std::holds_alternative<SharedMesh>(*body.shape);
  std::vector<Glow> leaves;
  for (auto i = body.first_leaf; i < body.first_leaf + body.leaf_count; ++i) {
    leaves.push_back(is_mesh ? triangle_glow(i, flat.materials[body.material], flat) : cell_glow(flat.cells[i], flat));
  }
  if (is_mesh) return in_runs(leaves, most_runs, gpu::LIGHT_TRIANGLES);
  const auto* sphere = std::get_if<Sphere>(body.shape);
  const bool is_round = sphere != nullptr && sphere->sides == 0;
  if ((is_round || std::holds_alternative<Box>(*body.shape)) && !body.translucent &&
      flat.materials[body.material].alpha == 1) {
    auto plain = in_runs(leaves, 1, is_round ? gpu::LIGHT_BALL : gpu::LIGHT_BOX);
    plain.is_plain = true;
    return plain;
  }

  auto best = in_runs(leaves, 1, gpu::LIGHT_BOX);
  for (size_t runs = 2; runs < 2 * std::min(most_runs, leaves.size()); runs *= 2) {
    auto finer = in_runs(leaves, runs, gpu::LIGHT_BOX);
    if (box_area(finer) < kWorthwhileArea * box_area(best)) best = std::move(finer);
  }
  return best;
}

}  // namespace kerf
