#include "compile/blas.hpp"

#include <tbb/parallel_for.h>

#include <bit>
#include <glm/gtc/type_ptr.hpp>

#include "bvh/builder.hpp"
#include "csg/cells.hpp"

namespace kerf {
namespace {

/// Octahedral coordinates in 1..65535, so that zero is free to mean "flat".
float pack_normal(const glm::vec3& normal) {
  const float length = glm::dot(glm::abs(normal), glm::vec3(1));
  if (!(length > 0) || std::isinf(length)) return 0;
  glm::vec2 point = glm::vec2(normal) / length;
  if (normal.z < 0) {
    point = {std::copysign(1 - std::abs(point.y), point.x), std::copysign(1 - std::abs(point.x), point.y)};
  }
  const glm::uvec2 bits(glm::round(point * 32767.0F) + 32768.0F);
  return std::bit_cast<float>(bits.x | bits.y << 16);
}

FloatBox triangle_box(const Mesh& mesh, size_t triangle) {
  Bounds bounds;
  for (size_t i = 0; i < 3; ++i) bounds.add(mesh.corners[3 * triangle + i]);
  // The intersection test mixes the axes, so each is off by the error of the largest.
  return float_box(bounds.grown(glm::dvec3(ROUNDING_ERROR * max_component(bounds.reach()))));
}

gpu::Triangle device_triangle(const Mesh& mesh, size_t triangle) {
  gpu::Triangle result{};
  for (size_t i = 0; i < 3; ++i) {
    const size_t corner = 3 * triangle + i;
    result.corners[i] = {mesh.corners[corner], mesh.normals.empty() ? 0 : pack_normal(mesh.normals[corner])};
  }
  return result;
}

template <class Value>
SegmentedArray<glm::vec4>::Items in_leaf_order(const std::vector<Value>& values, const Bvh& bvh) {
  if (values.empty()) return nullptr;
  auto ordered = std::make_shared<std::vector<glm::vec4>>(values.size());
  for (size_t i = 0; i < values.size(); ++i)
    (*ordered)[i] = glm::make_vec4(values[size_t{3} * bvh.order[i / 3] + i % 3]);
  return ordered;
}

}  // namespace

Blas build_blas(const Mesh& mesh, const std::stop_token& stop) {
  std::vector<FloatBox> boxes(mesh.triangle_count());
  tbb::parallel_for(size_t{0}, boxes.size(), [&](size_t i) { boxes[i] = triangle_box(mesh, i); });
  Blas blas{.bounds = mesh.bounds};
  const auto bvh = build_bvh(
      boxes, {.first_leaf = REF_TRIANGLES, .max_leaf_size = gpu::MAX_LEAF_TRIANGLES, .stop = stop}, blas.nodes);
  const auto triangles = std::make_shared<std::vector<gpu::Triangle>>(boxes.size());
  tbb::parallel_for(size_t{0}, boxes.size(), [&](size_t i) { (*triangles)[i] = device_triangle(mesh, bvh.order[i]); });
  blas.root = bvh.root;
  blas.triangles = triangles;
  blas.vertex_uvs = in_leaf_order(mesh.uvs, bvh);
  blas.vertex_colors = in_leaf_order(mesh.colors, bvh);
  return blas;
}

Blas build_blas(const Node& solid, Inherited inherited, const std::stop_token& stop) {
  const auto frame = build_frame_of(solid);
  auto lowered = lower_to_halfspaces(solid, frame, inherited, stop);
  auto [cells, steps] = split_into_cells(lowered, stop);
  Blas blas{.build_frame = frame,
            .steps = std::move(steps),
            .surfaces = std::move(lowered.surfaces),
            .frames = std::move(lowered.frames),
            .motions = lowered.motions.for_device(),
            .animated_surfaces = std::move(lowered.animated_surfaces),
            .meshes = std::move(lowered.meshes)};
  std::vector<FloatBox> boxes(cells.size());
  std::ranges::transform(cells, boxes.begin(), &Cells::Cell::box);
  const auto bvh = build_bvh(boxes, {.first_leaf = REF_CELL, .stop = stop}, blas.nodes);
  blas.root = bvh.root;
  for (const auto index : bvh.order) {
    const auto& [box, tolerance, first_step] = cells[index];
    blas.cells.push_back({{box.low, tolerance}, {box.high, std::bit_cast<float>(first_step)}});
    blas.bounds.add(Bounds{box.low, box.high});
  }
  return blas;
}

void Blas::relocate(const Offsets& to) {
  // The differences may wrap around, and so may the sums.
  const auto from = std::exchange(offsets, to);
  const auto shift = [&](std::uint32_t& index, std::uint32_t Offsets::*array) {
    if (index != NO_INDEX) index += to.*array - from.*array;
  };
  const auto leaves = triangles ? &Offsets::triangles : &Offsets::cells;
  const auto shift_ref = [&](gpu::NodeRef& ref) { shift(ref, ref < REF_TRIANGLES ? &Offsets::nodes : leaves); };
  shift_ref(root);
  for (auto& node : nodes) {
    shift_ref(node.children.x);
    shift_ref(node.children.y);
  }
  for (auto& cell : cells)
    cell.high.w = std::bit_cast<float>(std::bit_cast<std::uint32_t>(cell.high.w) + to.steps - from.steps);
  for (auto& step : steps) step.x += (to.surfaces - from.surfaces) * std::uint32_t{sizeof(gpu::Surface)};
  for (auto& surface : surfaces) shift(surface.frame, &Offsets::frames);
  for (auto& motion : motions) shift(motion.parent, &Offsets::motions);
  for (auto& animated : animated_surfaces) {
    shift(animated.motion, &Offsets::motions);
    shift(animated.target, &Offsets::surfaces);
  }
}

void Blas::remap_materials(const std::map<MaterialId, MaterialId>& replacements) {
  const auto replaced = [&](MaterialId id) { return replacements.contains(id) ? replacements.at(id) : id; };
  const auto remapped = [&](std::uint32_t jump) {
    return jump < gpu::TERMINAL ? jump : gpu::TERMINAL + replaced(jump - gpu::TERMINAL);
  };
  for (auto& step : steps) step.y = remapped(step.y >> 16) << 16 | remapped(step.y & 0xFFFF);
  for (auto& surface : surfaces) surface.material_override = replaced(surface.material_override);
}

}  // namespace kerf
