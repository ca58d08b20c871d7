// The sum distributes over unions. That of two convex solids is a hull, and that of any solid and a convex one is a
// convolution. Where neither is convex, it is the union of the sums of one with each face of the other, and of a copy
// of the other for each shell of the first, in case that lies wholly within it.
#include "modeling/minkowski.hpp"

#include <algorithm>

#include "modeling/convolution.hpp"
#include "modeling/hull.hpp"
#include "modeling/meshing.hpp"
#include "modeling/operands.hpp"
#include "modeling/scales.hpp"
#include "scene/facets.hpp"
#include "scene/local_origin.hpp"
#include "scene/mesh_node.hpp"
#include "solid/boolean.hpp"
#include "solid/disjoint_sets.hpp"
#include "util/fail.hpp"

namespace kerf::modeling {
namespace {

/// A union of more is meshed first, as the sums of its members would mostly hide each other.
constexpr size_t kMostSeparateMembers = 3;
/// With a convex operand that is so many times larger, the tolerance of a convolution would blur the other one.
constexpr double kLargestConvolvedRatio = 1000;

/// What an operand is the union of.
struct Summands {
  std::vector<Triangles> convex;  ///< Each is an `any_hull_surface`.
  std::vector<solid::IndexedMesh> others;

  [[nodiscard]] bool exists() const { return !convex.empty() || !others.empty(); }

  void add(solid::IndexedMesh mesh) {
    constexpr double kRounding = 1e-9;
    if (mesh.triangles.empty()) return;
    auto hull = hull_surface(mesh.vertices);
    const auto around = solid::index_triangles(transformed(hull, translation(-mesh.vertices[0])));
    if (std::abs(solid::volume_of(mesh) / solid::volume_of(around) - 1) < kRounding &&
        std::abs(solid::area_of(mesh) / solid::area_of(around) - 1) < kRounding) {
      convex.push_back(std::move(hull));
    } else {
      others.push_back(std::move(mesh));
    }
  }

  /// Booleans would make nothing of it.
  void add_flat(const Triangles& surface, bool is_convex) {
    if (is_convex) return convex.push_back(any_hull_surface(surface));
    for (auto corner = surface.begin(); corner != surface.end(); corner += 3)
      convex.push_back(any_hull_surface({corner, corner + 3}));
  }
};

Summands summands_of(const std::vector<Member>& members, bool merges, const std::stop_token& stop) {
  Summands summands;
  Node merged{.shape = CsgOp::unite};
  Bounds whole;
  for (const auto& member : members) whole.add(finite_bounds(member.placed()));
  for (const auto& member : members) {
    const auto& [node, transform] = member;
    const bool is_primitive = facet_count(node->shape).has_value();
    const auto placed = make_node(member.placed());
    const auto size = finite_bounds({.shape = node->shape, .children = node->children}).size();
    const auto stretch = glm::dmat3(transform) * glm::dmat3(size.x, 0, 0, 0, size.y, 0, 0, 0, size.z);
    const double longest = std::max({glm::length(stretch[0]), glm::length(stretch[1]), glm::length(stretch[2])});
    const double base = glm::length(glm::cross(stretch[0], stretch[1])) +
                        glm::length(glm::cross(stretch[1], stretch[2])) +
                        glm::length(glm::cross(stretch[2], stretch[0]));
    const bool is_flat = std::abs(glm::determinant(stretch)) <=
                         16 * solid::kFlushTolerance * std::max(longest, max_component(whole.size())) * base;
    if (is_flat || (is_primitive && !merges)) {
      summands.add_flat(transformed(surface_of(*node, stop), transform), is_primitive);
    } else if (merges) {
      merged.children.push_back(placed);
    } else {
      summands.add(mesh_solid({.shape = CsgOp::unite, .children = {placed}}, 0, {stop}));
    }
  }
  summands.add(mesh_solid(merged, 0, {stop}));
  return summands;
}

Triangles sum_of_convex(const Triangles& a, const Triangles& b) {
  const auto first = distinct(a);
  const auto second = distinct(b);
  require_few_points(static_cast<double>(first.size() * second.size()));
  Points points;
  for (const auto& p : first) {
    for (const auto& q : second) points.push_back(p + q);
  }
  return any_hull_surface(points);
}

/// As many solids, each of which keeps its precision until it is cropped.
void add_sums_with_faces(const solid::IndexedMesh& mesh, const Triangles& convex, Node& sum,
                         const std::stop_token& stop) {
  const auto corners = solid::corners_of(mesh);
  sum.children.push_back(make_operand_node(transformed(corners, translation(convex[0])), {.is_regular = true}));
  for (auto corner = corners.begin(); corner != corners.end(); corner += 3) {
    throw_if_stopped(stop);
    sum.children.push_back(make_operand_node(sum_of_convex({corner, corner + 3}, convex), {.is_regular = true}));
  }
}

/// A vertex of each connected part.
std::vector<glm::dvec3> vertex_of_each_shell(const solid::IndexedMesh& mesh) {
  solid::DisjointSets shells(mesh.vertices.size());
  for (const auto& corners : mesh.triangles) {
    shells.join(corners.x, corners.y);
    shells.join(corners.y, corners.z);
  }
  std::vector<glm::dvec3> vertices;
  for (std::uint32_t i = 0; i < mesh.vertices.size(); ++i) {
    if (shells.root_of(i) == i) vertices.push_back(mesh.vertices[i]);
  }
  return vertices;
}

/// The union of meshes that may pass through themselves.
class SumBuilder {
 public:
  SumBuilder(const glm::dvec3& origin, const std::stop_token& stop) : origin_(origin), stop_(stop) {
    tree_.begin(CsgOp::unite);
  }

  void add(const solid::IndexedMesh& mesh, const Triangles& convex) {
    tree_.add(convolve(mesh, convex, stop_), translation(-origin_), false);
  }

  void add(const solid::IndexedMesh& a, const solid::IndexedMesh& b) {
    if (a.triangles.size() < b.triangles.size()) return add(b, a);
    for (const auto& face : b.triangles)
      add(a, any_hull_surface({b.vertices[face.x], b.vertices[face.y], b.vertices[face.z]}));
    for (const auto& vertex : vertex_of_each_shell(a)) tree_.add(b, translation(vertex - origin_), true);
  }

  NodePtr finish() {
    tree_.end();
    auto surface = solid::corners_of(solid::evaluate_booleans(tree_, 0, {stop_}).value().mesh);
    return make_mesh_node(transformed(std::move(surface), translation(origin_)), {.is_regular = true});
  }

 private:
  solid::BooleanTree tree_;
  glm::dvec3 origin_;
  const std::stop_token& stop_;
};

/// Adds to the union `sum`. Returns for each operand whether it has anything in it.
glm::bvec2 add_sum(const Node& a, const Node& b, Node& sum, const std::stop_token& stop) {
  auto many = members_of(a);
  auto few = members_of(b);
  const bool is_swapped = many.size() < few.size();
  if (is_swapped) std::swap(many, few);
  const auto second = summands_of(few, false, stop);
  // Convex members are far cheaper than the faces of their union, which a concave operand would be summed with.
  const auto first = summands_of(many, many.size() > kMostSeparateMembers && second.others.empty(), stop);

  const auto bounds = finite_bounds(a);
  const auto other = finite_bounds(b);
  SumBuilder builder(choose_local_origin({bounds.low + other.low, bounds.high + other.high}), stop);
  const auto add_mixed = [&](const solid::IndexedMesh& mesh, const Triangles& convex) {
    if (max_component(bounds_of(convex).size()) < kLargestConvolvedRatio * max_component(solid::bounds_of(mesh).size()))
      return builder.add(mesh, convex);
    add_sums_with_faces(mesh, convex, sum, stop);
  };
  for (const auto& convex : first.convex) {
    throw_if_stopped(stop);
    for (const auto& each : second.convex)
      sum.children.push_back(make_operand_node(sum_of_convex(convex, each), {.is_regular = true}));
    for (const auto& each : second.others) add_mixed(each, convex);
  }
  for (const auto& mesh : first.others) {
    for (const auto& each : second.convex) add_mixed(mesh, each);
    for (const auto& each : second.others) builder.add(mesh, each);
  }
  if (auto rest = builder.finish(); !rest->is(CsgOp::unite)) sum.children.push_back(std::move(rest));
  return is_swapped ? glm::bvec2(second.exists(), first.exists()) : glm::bvec2(first.exists(), second.exists());
}

}  // namespace

NodePtr minkowski_sum(const NodePtr& a, const NodePtr& b, const std::stop_token& stop) {
  Node sum{.shape = CsgOp::unite};
  glm::bvec2 exists(false);
  const auto others = separate_scales(*b);
  for (const auto& one : separate_scales(*a)) {
    for (const auto& other : others) exists = exists || add_sum(*one, *other, sum, stop);
  }
  if (!glm::all(exists)) return exists.x ? a : b;
  return sum.children.size() == 1 ? sum.children[0] : make_node(std::move(sum));
}

}  // namespace kerf::modeling
