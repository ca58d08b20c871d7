#include "compile/mesh_trees.hpp"

#include <tbb/parallel_for.h>

#include <bit>
#include <glm/gtc/type_ptr.hpp>

#include "bvh/builder.hpp"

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
void add_corner_values(const std::vector<Value>& values, const std::vector<std::uint32_t>& order, size_t first_triangle,
                       std::vector<glm::vec4>& all) {
  if (values.empty()) return;
  all.resize(3 * first_triangle);
  for (const size_t triangle : order) {
    for (size_t i = 0; i < 3; ++i) all.push_back(glm::make_vec4(values[3 * triangle + i]));
  }
}

}  // namespace

MeshTree MeshTrees::tree_of(const Mesh& mesh) {
  if (const auto known = compiled_.mesh_trees.find(&mesh); known != compiled_.mesh_trees.end()) return known->second;
  return compiled_.mesh_trees[&mesh] =
             previous_ != nullptr && previous_->mesh_trees.contains(&mesh) ? copy(mesh) : build(mesh);
}

MeshTree MeshTrees::copy(const Mesh& mesh) {
  const auto& old = previous_->mesh_trees.at(&mesh);
  const auto first = next_index(compiled_.triangles);
  const auto first_node = next_index(compiled_.nodes);
  const auto moved = [&](std::uint32_t ref) {
    return ref == REF_END ? ref
                          : ref + (ref < REF_TRIANGLES ? first_node - old.first_node : first - old.first_triangle);
  };
  for (auto node : std::span(previous_->nodes).subspan(old.first_node, old.end_node - old.first_node)) {
    node.children = {moved(node.children.x), moved(node.children.y)};
    compiled_.nodes.push_back(node);
  }
  const auto take = [&](auto array, size_t per_triangle) {
    const auto values =
        std::span(previous_->*array).subspan(per_triangle * old.first_triangle, per_triangle * mesh.triangle_count());
    (compiled_.*array).resize(per_triangle * first);
    (compiled_.*array).insert((compiled_.*array).end(), values.begin(), values.end());
  };
  take(&CompiledScene::triangles, 1);
  if (!mesh.uvs.empty()) take(&CompiledScene::vertex_uvs, 3);
  if (!mesh.colors.empty()) take(&CompiledScene::vertex_colors, 3);
  return {moved(old.root), first, first_node, next_index(compiled_.nodes)};
}

MeshTree MeshTrees::build(const Mesh& mesh) {
  std::vector<FloatBox> boxes(mesh.triangle_count());
  tbb::parallel_for(size_t{0}, boxes.size(), [&](size_t i) { boxes[i] = triangle_box(mesh, i); });

  const auto first = next_index(compiled_.triangles);
  const auto first_node = next_index(compiled_.nodes);
  const auto bvh = build_bvh(
      boxes,
      {.first_leaf = REF_TRIANGLES | first, .max_leaf_size = gpu::MAX_LEAF_TRIANGLES, .step_cost = 1, .stop = stop_},
      compiled_.nodes);
  compiled_.triangles.resize(first + boxes.size());
  tbb::parallel_for(size_t{0}, boxes.size(),
                    [&](size_t i) { compiled_.triangles[first + i] = device_triangle(mesh, bvh.order[i]); });
  add_corner_values(mesh.uvs, bvh.order, first, compiled_.vertex_uvs);
  add_corner_values(mesh.colors, bvh.order, first, compiled_.vertex_colors);
  return {bvh.root, first, first_node, next_index(compiled_.nodes)};
}

float MeshTrees::orientation_of(const Mesh& mesh) {
  if (const auto known = orientations_.find(&mesh); known != orientations_.end()) return known->second;
  require_closed(mesh);
  return orientations_[&mesh] = signed_volume(mesh) < 0 ? -1 : 1;
}

}  // namespace kerf
