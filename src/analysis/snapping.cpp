// The solid is meshed within a thin beam around the line of sight, where its edges and corners are those of that mesh.
// The beam's frame has the line as its Z axis.
#include "analysis/snapping.hpp"

#include <algorithm>

#include "analysis/check/mesh_tree.hpp"
#include "modeling/meshing.hpp"
#include "scene/solid_tree.hpp"
#include "solid/bodies.hpp"
#include "solid/polygons.hpp"

namespace kerf {
namespace {

constexpr size_t kMostSnappedTriangles = 500'000;
/// That of the creases in the picture.
constexpr double kCreaseCosine = 0.84;

/// A right-handed frame with that Z axis.
glm::dmat4 frame_along(const glm::dvec3& origin, const glm::dvec3& z) {
  const auto x = glm::normalize(glm::cross(solid::kOblique, z));
  return glm::dmat4x3(x, glm::cross(z, x), z, origin);
}

size_t count_triangles(const Node& node) {
  const auto* mesh = std::get_if<MeshPtr>(&node.shape);
  size_t count = mesh != nullptr ? (*mesh)->triangle_count() : 0;
  for (const auto& child : node.children) count += count_triangles(*child);
  return count;
}

NodePtr frozen_at(const NodePtr& node, double time) {
  auto below = replace_children(node, [&](const NodePtr& child) { return frozen_at(child, time); });
  if (!node->spin) return below;
  const auto still = std::make_shared<Node>(*below);
  still->transform = world_transform(glm::dmat4(1), *node, time);
  still->spin.reset();
  return still;
}

/// Adds what each object has within all the `limits`. Objects stay apart, so a seam between two is an edge.
void add_objects(const NodePtr& node, const glm::dmat4& frame, const std::vector<NodePtr>& limits, double sagitta,
                 solid::IndexedMesh& mesh) {
  if (node->is(CsgOp::group)) {
    for (const auto& child : node->children) add_objects(child, frame * node->transform, limits, sagitta, mesh);
    return;
  }
  const auto within = std::make_unique<Node>(Node{.shape = CsgOp::intersect, .children = limits});
  within->children.push_back(make_node({.children = {node}, .transform = frame}));
  solid::append_mesh(mesh, modeling::mesh_solid(*within, sagitta, {}));
}

class BeamSearch {
 public:
  BeamSearch(solid::IndexedMesh mesh, const Bounds& beam, double pixel)
      : surface_(std::move(mesh), {}), inside_(beam.grown(glm::dvec3(-pixel / 100))), pixel_(pixel) {}

  [[nodiscard]] std::optional<Landmark> find() const {
    const auto twins = solid::find_twins(surface_.mesh());
    std::vector<Landmark> candidates;
    std::vector<int> creases(surface_.mesh().vertices.size());
    for (std::uint32_t half_edge = 0; half_edge < twins.size(); ++half_edge) {
      const auto edge = surface_.edge(half_edge);
      if (glm::dot(surface_.normal(half_edge / 3), surface_.normal(twins[half_edge] / 3)) > kCreaseCosine) continue;
      if (!inside_.contains(checking::center_of(edge))) continue;
      if (++creases[solid::corner_at(surface_.mesh(), half_edge)] == 3)
        candidates.push_back({Landmark::Kind::corner, edge[0]});
      const glm::dvec2 across(edge[1] - edge[0]);
      const double share = -glm::dot(glm::dvec2(edge[0]), across) / glm::dot(across, across);
      if (glm::length(across) > 1e-3 * checking::length_of(edge)) {
        candidates.push_back({Landmark::Kind::edge, glm::mix(edge[0], edge[1], std::clamp(share, 0.0, 1.0)),
                              glm::normalize(edge[1] - edge[0])});
      }
    }
    std::ranges::stable_sort(candidates, {}, [&](const Landmark& each) {
      return std::tuple(each.kind, std::round(100 * glm::length(glm::dvec2(each.point)) / pixel_), each.point.z);
    });
    const auto best = std::ranges::find_if(candidates, [&](const Landmark& each) {
      return glm::length(glm::dvec2(each.point)) <= PickPoint::kReachInPixels * pixel_ &&
             !surface_.cast(each.point, {0, 0, -1}, pixel_);
    });
    if (best != candidates.end()) return *best;
    const auto hit = surface_.cast({0, 0, inside_.low.z}, {0, 0, 1}, 0);
    if (!hit) return std::nullopt;
    return Landmark{Landmark::Kind::face, {0, 0, inside_.low.z + hit->distance}, surface_.normal(hit->triangle)};
  }

 private:
  checking::MeshTree surface_;
  Bounds inside_;  ///< Without the beam's own faces.
  double pixel_;
};

}  // namespace

std::optional<Landmark> snap(const NodePtr& tree, const Inspection& inspection, const Bounds& subject,
                             const Sightline& line) {
  const auto shown = visible_tree(tree, inspection);
  if (!shown || !subject.finite() || count_triangles(*shown) > kMostSnappedTriangles) return std::nullopt;
  const auto to_world = frame_along(line.origin, line.direction);
  const auto to_beam = glm::inverse(to_world);
  const double radius = 1.5 * PickPoint::kReachInPixels * line.pixel;
  const auto depths = transformed(subject, to_beam).grown(glm::dvec3(radius));
  const Bounds beam{{-radius, -radius, std::max(depths.low.z, 0.0)},
                    {radius, radius, std::min(depths.high.z, line.hit.value_or(HUGE_VAL) + 4 * radius)}};
  if (beam.empty()) return std::nullopt;
  std::vector limits{make_node({.shape = Box{beam.low, beam.high}})};
  if (const auto& cut = inspection.cut)
    limits.push_back(
        make_node({.shape = Plane(), .transform = to_beam * frame_along(cut->offset * cut->normal, cut->normal)}));

  std::vector<std::string> unused_warnings;
  solid::IndexedMesh mesh;
  add_objects(make_solid_tree(frozen_at(shown, line.time), unused_warnings), to_beam, limits,
              std::max(line.pixel / 30, 2e-5 * glm::length(subject.size())), mesh);
  auto found = mesh.triangles.empty() ? std::nullopt : BeamSearch(std::move(mesh), beam, line.pixel).find();
  if (!found) return std::nullopt;
  found->point = to_world * glm::dvec4(found->point, 1);
  found->direction = glm::dmat3(to_world) * found->direction;
  return found;
}

}  // namespace kerf
