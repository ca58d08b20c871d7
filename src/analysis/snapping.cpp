#include "analysis/snapping.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace kerf {
namespace {

constexpr int kNewtonSteps = 4;
/// Each may cost a few traversals of the whole tree.
constexpr size_t kMaxCrossings = 16;
constexpr int kSides = 6;
constexpr double kOnSurfacePixels = 1e-3;
constexpr double kBesideEdgePixels = 0.05;

struct Placed {
  const Node* node;
  glm::dmat4 transform;  ///< To the world: from an object's parent, or from a primitive itself.
};

/// A point where the surface of a primitive crosses the cut. That may be inside its object, or cut away.
struct Crossing {
  Placed object, primitive;
  glm::dvec3 point;
  glm::dvec3 outward{0};  ///< In the plane.
};

class EdgeSearch {
 public:
  EdgeSearch(const SectionPlane& cut, const PickPoint& pick_point) : cut_(cut), pick_point_(pick_point) {}

  std::optional<Crossing> nearest_in(const Node& tree) {
    visit(tree, glm::dmat4(1), nullptr);
    keep_nearest();
    add_corners();
    keep_nearest();
    const auto edge = std::ranges::find_if(found_, [&](const Crossing& each) { return is_edge(each); });
    return edge == found_.end() ? std::nullopt : std::optional(*edge);
  }

 private:
  /// `object` is null among groups.
  void visit(const Node& node, const glm::dmat4& parent, const Placed* object) {
    const Placed own{&node, parent};
    if (object == nullptr && !node.is(CsgOp::group)) object = &own;
    const auto to_world = world_transform(parent, node, pick_point_.time);
    if (!std::holds_alternative<CsgOp>(node.shape)) add_crossing(*object, node, to_world);
    for (const auto& child : node.children) visit(*child, to_world, object);
  }

  [[gnu::noinline]] void add_crossing(const Placed& object, const Node& primitive, const glm::dmat4& to_world) {
    const auto nearest = distance_to_primitive(primitive.shape, to_world, pick_point_);
    if (!nearest || std::abs(nearest->height) > pick_point_.reach()) return;
    const Crossing start{object, {&primitive, to_world}, pick_point_.point};
    if (auto crossing = start; project_to_surface(crossing)) return found_.push_back(crossing);
    // The nearest face is parallel to the section plane, as in a thin plate. A nearby point may find a side face.
    const auto across = across_cut();
    for (int side = 0; side < kSides; ++side) {
      auto crossing = start;
      crossing.point += pick_point_.reach() * turned(across, side);
      if (!project_to_surface(crossing)) continue;
      crossing.point =
          pick_point_.point + glm::dot(crossing.point - pick_point_.point, crossing.outward) * crossing.outward;
      if (project_to_surface(crossing)) found_.push_back(crossing);
    }
  }

  [[nodiscard]] glm::dvec3 across_cut() const {
    return glm::normalize(
        glm::cross(cut_.normal, std::abs(cut_.normal.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
  }

  /// A direction in the section plane, one of `kSides`. None is parallel or perpendicular to `way`.
  [[nodiscard]] glm::dvec3 turned(const glm::dvec3& way, int side) const {
    return glm::angleAxis(glm::radians(15 + 360.0 * side / kSides), cut_.normal) * way;
  }

  /// Projects the point on its surface within the section plane, and returns whether that is within the radius.
  bool project_to_surface(Crossing& crossing) const {
    auto& [object, primitive, point, outward] = crossing;
    for (int step = 0; step < kNewtonSteps; ++step) {
      const auto nearest =
          distance_to_primitive(primitive.node->shape, primitive.transform, {point, pick_point_.pixel});
      if (!nearest) return false;
      const auto along = nearest->normal - glm::dot(nearest->normal, cut_.normal) * cut_.normal;
      outward = glm::normalize(along);
      point -= nearest->height / glm::length(along) * outward;
      if (!(glm::distance(point, pick_point_.point) <= pick_point_.reach())) return false;
      if (std::abs(nearest->height) < kOnSurfacePixels * pick_point_.pixel) return true;
    }
    return false;
  }

  /// Beyond the corner that two primitives make, neither has an edge to offer.
  void add_corners() {
    const auto crossings = found_;
    for (auto a = crossings.begin(); a != crossings.end(); ++a) {
      for (auto b = a + 1; b != crossings.end(); ++b) {
        auto corner = *a;
        const auto along = glm::cross(a->outward, cut_.normal);
        corner.point += glm::dot(b->point - a->point, b->outward) / glm::dot(along, b->outward) * along;
        if (glm::distance(corner.point, pick_point_.point) <= pick_point_.reach() && project_to_surface(corner))
          found_.push_back(corner);
      }
    }
  }

  void keep_nearest() {
    std::ranges::stable_sort(found_, {},
                             [&](const Crossing& each) { return glm::distance(each.point, pick_point_.point); });
    found_.resize(std::min(found_.size(), kMaxCrossings));
  }

  /// Whether the point is on the object's boundary: some, but not all, of its neighbors are inside.
  [[nodiscard]] bool is_edge(const Crossing& crossing) const {
    const auto inward = glm::inverse(crossing.object.transform);
    int inside = 0;
    for (int side = 0; side < kSides; ++side) {
      const auto beside = crossing.point + kBesideEdgePixels * pick_point_.pixel * turned(crossing.outward, side);
      if (contains(*crossing.object.node, inward * glm::dvec4(beside, 1), pick_point_.time)) ++inside;
    }
    return inside % kSides != 0;
  }

  SectionPlane cut_;
  PickPoint pick_point_;
  std::vector<Crossing> found_;
};

}  // namespace

std::optional<glm::dvec3> edge_near(const NodePtr& tree, const Inspection& inspection, const PickPoint& pick_point,
                                    const std::optional<glm::dvec3>& from) {
  const auto shown = visible_tree(tree, inspection);
  if (!shown || !inspection.cut) return std::nullopt;
  const auto nearest_to = [&](const glm::dvec3& point) {
    return EdgeSearch(*inspection.cut, {point, pick_point.pixel, pick_point.time}).nearest_in(*shown);
  };
  const auto edge = nearest_to(pick_point.point);
  if (!edge || !from) return edge ? std::optional(edge->point) : std::nullopt;

  const auto along = glm::cross(edge->outward, inspection.cut->normal);
  const auto square = edge->point + glm::dot(*from - edge->point, along) * along;
  const bool is_near =
      glm::distance(square, edge->point) < pick_point.reach() && glm::distance(square, *from) > pick_point.pixel;
  const auto there = is_near ? nearest_to(square) : std::nullopt;
  return there && glm::distance(there->point, square) < kOnSurfacePixels * pick_point.pixel ? square : edge->point;
}

}  // namespace kerf
