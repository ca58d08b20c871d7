#include "compile/blas.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <bit>
#include <glm/gtc/type_ptr.hpp>

#include "bvh/triangle_bvh.hpp"
#include "csg/boundary.hpp"
#include "csg/cells.hpp"
#include "modeling/meshing.hpp"
#include "util/huge_pages.hpp"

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

/// Returns the tree's root and the order of its triangles.
Bvh add_triangles(const Mesh& mesh, bool may_split, Blas& blas, const std::stop_token& stop) {
  if (mesh.corners.empty()) return {};
  TriangleBvh bvh;
  const auto triangles = std::make_shared<std::vector<gpu::Triangle>>();
  // One thread takes a while to clear so much memory.
  tbb::parallel_invoke([&] { bvh = build_triangle_bvh(mesh, may_split, blas.nodes, stop); },
                       [&] {
                         reserve_in_huge_pages(*triangles, mesh.triangle_count());
                         triangles->resize(mesh.triangle_count());
                       });
  tbb::parallel_for(size_t{0}, triangles->size(),
                    [&](size_t i) { (*triangles)[i] = device_triangle(mesh, bvh.order[i]); });
  blas.has_splits = bvh.has_splits;
  blas.triangles = triangles;
  blas.vertex_uvs = in_leaf_order(mesh.uvs, bvh);
  blas.vertex_colors = in_leaf_order(mesh.colors, bvh);
  return {bvh.root, std::move(bvh.order)};
}

/// Returns the tree's root.
gpu::NodeRef add_cells(Solid& solid, Cells cells, Blas& blas, const std::stop_token& stop) {
  if (cells.cells.empty()) return REF_END;
  blas.steps = std::move(cells.steps);
  blas.surfaces = std::move(solid.surfaces);
  blas.frames = std::move(solid.frames);
  blas.motions = solid.motions.for_device();
  blas.animated_surfaces = std::move(solid.animated_surfaces);
  for (const auto& surface : blas.surfaces) blas.surface_kinds |= 1U << surface.kind;
  std::vector<FloatBox> boxes(cells.cells.size());
  std::ranges::transform(cells.cells, boxes.begin(), &Cells::Cell::box);
  const auto bvh = build_bvh(boxes, {.first_leaf = REF_CELL, .stop = stop}, blas.nodes);
  for (const auto index : bvh.order) {
    const auto& [box, tolerance, first_step] = cells.cells[index];
    blas.cells.push_back({{box.low, tolerance}, {box.high, std::bit_cast<float>(first_step)}});
    blas.bounds.add(Bounds{box.low, box.high});
  }
  return bvh.root;
}

/// The mesh that `export` makes too.
void add_exact_mesh(const solid::PaintedMesh& painted, MaterialId inherited, Blas& blas, const std::stop_token& stop) {
  const auto& [exact, paints] = painted;
  const auto into_frame = glm::inverse(blas.build_frame);
  Mesh mesh;
  mesh.corners.reserve(3 * exact.triangles.size());
  for (const auto& corners : exact.triangles) {
    for (int i = 0; i < 3; ++i) mesh.add_corner(into_frame * glm::dvec4(exact.vertices[corners[i]], 1));
  }
  const auto bvh = add_triangles(mesh, true, blas, stop);
  blas.root = bvh.root;
  blas.bounds = mesh.bounds;
  for (const auto index : bvh.order) {
    const auto material = modeling::material_of(paints[index].x, inherited);
    blas.face_materials.push_back({static_cast<gpu::ushort>(material),
                                   static_cast<gpu::ushort>(modeling::material_of(paints[index].y, material)), 0});
  }
}

}  // namespace

Blas build_blas(const Mesh& mesh, bool may_split, const std::stop_token& stop) {
  Blas blas{.bounds = mesh.bounds};
  blas.root = add_triangles(mesh, may_split, blas, stop).root;
  return blas;
}

Blas build_blas(const Node& solid, Inherited inherited, const std::stop_token& stop) {
  auto given = solid;
  given.rounded_to_six_digits |= inherited.rounded_to_six_digits;
  const auto cropped = crop_operands(given);
  Blas blas{.build_frame = build_frame_of(cropped)};
  auto lowered = lower_to_halfspaces(cropped.tree, blas.build_frame, inherited, stop);
  if (lowered.favors_triangles && lowered.has_plain_faces) {
    if (const auto exact = modeling::mesh_with_materials(cropped, {stop})) {
      add_exact_mesh(*exact, inherited.material, blas, stop);
      return blas;
    }
  }
  if (lowered.favors_triangles) lowered = lower_to_polyhedra(cropped.tree, blas.build_frame, inherited, stop);
  build_polyhedra(lowered, stop);
  const auto boundary = evaluate_boundary(lowered, stop);
  const auto triangles = add_triangles(boundary.mesh, true, blas, stop);
  for (const auto index : triangles.order) blas.face_materials.push_back(boundary.materials[index]);
  const auto cells = add_cells(lowered, split_into_cells(lowered, boundary.undecided, stop), blas, stop);
  blas.root = std::min(triangles.root, cells);
  if (triangles.root != REF_END && cells != REF_END) {
    const auto a = triangle_box(boundary.mesh.bounds);
    const auto b = float_box(blas.bounds);
    blas.root = next_index(blas.nodes);
    auto& both = blas.nodes.emplace_back(gpu::BvhNode{.children = {triangles.root, cells}});
    for (int axis = 0; axis < 3; ++axis) both.spans[axis] = {a.low[axis], a.high[axis], b.low[axis], b.high[axis]};
  }
  blas.bounds.add(boundary.mesh.bounds);
  blas.meshes = std::move(lowered.meshes);
  return blas;
}

void Blas::relocate(const Offsets& to) {
  // The differences may wrap around, and so may the sums.
  const auto from = std::exchange(offsets, to);
  const auto shift = [&](std::uint32_t& index, std::uint32_t Offsets::*array) {
    if (index != NO_INDEX) index += to.*array - from.*array;
  };
  const auto shift_ref = [&](gpu::NodeRef& ref) {
    shift(ref, ref < REF_TRIANGLES ? &Offsets::nodes : ref < REF_CELL ? &Offsets::triangles : &Offsets::cells);
  };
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
  for (auto& face : face_materials) {
    face.solid = replaced(face.solid);
    face.surface = replaced(face.surface);
  }
  for (auto& operand : meshes) std::ranges::transform(operand.materials, operand.materials.begin(), replaced);
}

}  // namespace kerf
