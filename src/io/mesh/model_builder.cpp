#include "io/mesh/model_builder.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "modeling/ear_clipping.hpp"
#include "scene/limits.hpp"
#include "scene/local_origin.hpp"
#include "util/fail.hpp"

namespace kerf::meshes {

std::shared_ptr<Mesh> ModelBuilder::new_mesh(size_t triangles) {
  if (triangles_ + triangles > limits::kTriangles)
    fail("{}: it has more than {} triangles", source_.file.string(), limits::kTriangles);
  auto mesh = std::make_shared<Mesh>(Mesh{.source = source_.file.string()});
  mesh->corners.reserve(3 * triangles);
  drafts_[mesh.get()].mesh = mesh;
  return mesh;
}

bool ModelBuilder::add_triangle(Mesh& mesh, const std::array<glm::dvec3, 3>& corners) {
  constexpr size_t kBetweenStopChecks = 4096;
  if (++triangles_ % kBetweenStopChecks == 0) throw_if_stopped(source_.options.stop);
  for (const auto& corner : corners) {
    if (glm::dot(corner, corner) <= limits::kMagnitude * limits::kMagnitude) continue;
    if (!glm::any(glm::isinf(glm::vec3(corner)))) {
      fail("{}: triangle {}: the corner ({}, {}, {}) is not a number within {:g}", source_.file.string(), triangles_,
           static_cast<float>(corner.x), static_cast<float>(corner.y), static_cast<float>(corner.z),
           limits::kMagnitude);
    }
    ++infinite_;
    return false;
  }
  for (const auto& corner : corners) mesh.corners.emplace_back(corner);
  const auto& [a, b, c] = corners;
  mesh.bounds.add(Bounds{glm::vec3(glm::min(glm::min(a, b), c)), glm::vec3(glm::max(glm::max(a, b), c))});
  if (!is_within_sizes_of(mesh.bounds, glm::dvec3(0))) {
    auto& exact = drafts_.at(&mesh).exact_corners;
    exact.insert(exact.end(), corners.begin(), corners.end());
  }
  return true;
}

bool ModelBuilder::add_triangle(Mesh& mesh, const Vertices& vertices, const Corners& corners) {
  const auto& points = vertices.positions;
  if (!add_triangle(mesh, {points[corners[0]], points[corners[1]], points[corners[2]]})) return false;
  const auto copy = [&](const auto& from, auto& to) {
    if (from.empty()) return;
    to.reserve(mesh.corners.capacity());
    for (const auto corner : corners) to.push_back(from[corner]);
  };
  copy(vertices.normals, mesh.normals);
  copy(vertices.uvs, mesh.uvs);
  copy(vertices.colors, mesh.colors);
  return true;
}

std::span<const Corners> ModelBuilder::triangulate(std::span<const glm::dvec3> positions,
                                                   std::span<const std::uint32_t> face) {
  static constexpr std::array<Corners, 2> kCuts{{{0, 1, 2}, {0, 2, 3}}};
  const auto at = [&](size_t i) { return positions[face[i]]; };
  if (face.size() < 3) {
    ++without_area_;
    return {};
  }
  // As modeling programs do, a quad is cut from its first corner, unless that diagonal is outside it.
  const auto halves_agree = [&] {
    return glm::dot(glm::cross(at(1) - at(0), at(2) - at(0)), glm::cross(at(2) - at(0), at(3) - at(0))) > 0;
  };
  if (face.size() == 3 || (face.size() == 4 && halves_agree())) return std::span(kCuts).first(face.size() - 2);
  modeling::Points outline;
  for (size_t i = 0; i < face.size(); ++i) outline.emplace_back(at(i));
  return face_triangles_ = modeling::triangulate_face(outline, source_.options.stop);
}

void ModelBuilder::place(NodePtr part, const glm::dmat4& transform) {
  if (std::get<MeshPtr>(part->shape)->corners.empty()) return;
  if (model_.children.size() == limits::kPlacedMeshes)
    fail("{}: more than {} meshes are placed", source_.file.string(), limits::kPlacedMeshes);
  model_.children.push_back(make_node({.children = {std::move(part)}, .transform = transform}));
}

/// Meshes that share a transform are traced together, and round their common corners alike. So they share the file's
/// origin, unless that is very far for one of them.
void ModelBuilder::move_to_local_origins() {
  constexpr double kSizesToSharedOrigin = 1024;
  Bounds all;
  for (const auto& [address, draft] : drafts_) all.add(draft.mesh->bounds);
  const auto shared = choose_local_origin(all);
  for (const auto& [address, draft] : drafts_) {
    Mesh& mesh = *draft.mesh;
    if (draft.exact_corners.size() != mesh.corners.size()) continue;
    const auto bounds = modeling::bounds_of(draft.exact_corners);
    mesh.origin = is_within_sizes_of(bounds, shared, kSizesToSharedOrigin) ? shared : choose_local_origin(bounds);
    mesh.corners.clear();
    mesh.bounds = {};
    for (const auto& corner : draft.exact_corners) mesh.add_corner(corner - mesh.origin);
  }
  drafts_.clear();
  std::unordered_map<NodePtr, NodePtr> moved_parts;
  for (auto& placed : model_.children) {
    const auto& part = placed->children.front();
    const auto& origin = std::get<MeshPtr>(part->shape)->origin;
    if (origin == glm::dvec3(0)) continue;
    auto& moved = moved_parts[part];
    if (!moved) {
      Node copy = *part;
      copy.transform = glm::translate(copy.transform, origin);
      moved = make_node(std::move(copy));
    }
    placed = make_node({.children = {moved}, .transform = placed->transform});
  }
}

NodePtr ModelBuilder::finish() {
  if (triangles_ == 0) {
    fail("{}: the file has no triangles{}", source_.file.string(), without_area_ > 0 ? ", only points or lines" : "");
  }
  if (without_area_ > 0) source_.warn(fmt::format("{} points and lines have no surface to draw", without_area_));
  if (infinite_ > 0) source_.warn(fmt::format("{} triangles reach to infinity, and are not drawn", infinite_));
  model_.name = source_.file.string();
  move_to_local_origins();
  sort_outermost_first(model_);
  return make_node(std::move(model_));
}

void use_colors(Mesh& mesh, Material& material) {
  if (mesh.colors.empty()) return;
  material.vertex_colors = std::ranges::count(mesh.colors, mesh.colors.front()) < std::ssize(mesh.colors);
  if (material.vertex_colors) return;
  material.color *= glm::vec3(mesh.colors.front());
  mesh.colors = std::vector<glm::vec4>();
}

glm::vec4 saturated(const glm::vec4& color) {
  return glm::mix(glm::vec4(0), glm::min(color, 1.0F), glm::greaterThan(color, glm::vec4(0)));
}

glm::vec4 linear_color(const glm::vec3& color) { return glm::convertSRGBToLinear(saturated({color, 1})); }

void sort_outermost_first(Node& model) {
  std::vector<std::pair<double, NodePtr>> sized;
  sized.reserve(model.children.size());
  for (const auto& placed : model.children) sized.emplace_back(glm::length(finite_bounds(*placed).size()), placed);
  std::ranges::stable_sort(sized, std::greater(), &std::pair<double, NodePtr>::first);
  std::ranges::transform(sized, model.children.begin(), &std::pair<double, NodePtr>::second);
}

}  // namespace kerf::meshes
