#include "scene/mesh_parts.hpp"

#include <algorithm>

#include "scene/local_origin.hpp"
#include "scene/mesh_repair.hpp"
#include "util/hash.hpp"

namespace kerf {
namespace {

bool is_placed_mesh(const NodePtr& node) {
  if (!node->is(CsgOp::group) || node->spin || node->material || node->children.size() != 1) return false;
  const Node& part = *node->children.front();
  return std::holds_alternative<MeshPtr>(part.shape) && !part.spin && part.part_materials.empty();
}

const MeshPtr& mesh_in(const NodePtr& placed) { return std::get<MeshPtr>(placed->children.front()->shape); }

MeshPtr joined(const Node& model) {
  Bounds bounds;
  for (const auto& placed : model.children) bounds.add(finite_bounds(*placed));
  const auto whole = std::make_shared<Mesh>(
      Mesh{.source = mesh_in(model.children.front())->source, .origin = choose_local_origin(bounds)});
  const auto to_local = translation(-whole->origin);
  for (std::uint32_t index = 0; index < model.children.size(); ++index) {
    const auto& placed = model.children[index];
    const Mesh& part = *mesh_in(placed);
    const auto transform = to_local * placed->transform * placed->children.front()->transform;
    const size_t first = whole->corners.size();
    for (const auto& corner : part.corners) whole->add_corner(transform * glm::dvec4(corner, 1));
    whole->parts.resize(whole->triangle_count(), index);
    // An attribute that only some parts have is zero for the others.
    const auto append = [&](auto& all, const auto& own) {
      if (all.empty() && own.empty()) return;
      all.resize(whole->corners.size());
      std::ranges::copy(own, &all[first]);
    };
    append(whole->normals, part.normals);
    append(whole->uvs, part.uvs);
    append(whole->colors, part.colors);
    const glm::mat3 for_normals = glm::transpose(glm::inverse(glm::dmat3(transform)));
    for (size_t i = 0; i < part.normals.size(); ++i) whole->normals[first + i] = for_normals * part.normals[i];
    for (size_t i = first / 3; i < whole->triangle_count() && glm::determinant(transform) < 0; ++i) whole->flip(i);
  }
  return whole;
}

}  // namespace

NodePtr with_parts_joined(const NodePtr& model) {
  const auto& parts = model->children;
  if (!model->is(CsgOp::group) || parts.size() < 2 || !std::ranges::all_of(parts, is_placed_mesh) ||
      std::ranges::all_of(parts, [](const NodePtr& placed) { return as_solid(mesh_in(placed)).was_closed; })) {
    return model;
  }
  Node whole{.material = parts.front()->children.front()->material};
  std::uint64_t key = 0;
  for (const auto& placed : parts) {
    whole.part_materials.push_back(placed->children.front()->material);
    key = hash_values(key, reinterpret_cast<std::uintptr_t>(mesh_in(placed).get()), placed->transform);
  }
  whole.shape = mesh_in(parts.front())->joined.get([&] { return joined(*model); }, key);
  whole.transform = translation(std::get<MeshPtr>(whole.shape)->origin);
  Node holder = *model;
  holder.shape = CsgOp::unite;
  holder.children = {make_node(std::move(whole))};
  return make_node(std::move(holder));
}

}  // namespace kerf
