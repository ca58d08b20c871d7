#include "edit/snapping.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace kerf::edit {
namespace {

constexpr int kNewtonSteps = 4;
constexpr double kOnSurfacePixels = 1e-3;
constexpr double kBesideEdgePixels = 0.05;

bool holds(const Node& node, const glm::dvec3& in_parent, double time) {
  const glm::dvec3 point = glm::inverse(placed_in(glm::dmat4(1), node, time)) * glm::dvec4(in_parent, 1);
  if (!std::holds_alternative<Combine>(node.shape)) return is_inside(node.shape, point);
  const auto holds_it = [&](const SharedNode& child) { return holds(*child, point, time); };
  const auto& children = node.children;
  if (children.empty()) return false;
  if (node.is(Combine::intersect)) return std::ranges::all_of(children, holds_it);
  if (!node.is(Combine::subtract)) return std::ranges::any_of(children, holds_it);
  return holds_it(children.front()) && std::none_of(children.begin() + 1, children.end(), holds_it);
}

/// A point where the surface of a primitive crosses the cut.
struct Crossing {
  const Node* primitive;
  glm::dmat4 placed;
  glm::dvec3 point;
  glm::dvec3 outward{0};  ///< In the plane.
};

/// Slides it along the cut onto the surface. None if that is out of reach.
std::optional<Crossing> settled(Crossing crossing, const Cut& cut, Spot spot) {
  const auto start = spot.point = crossing.point;
  for (int step = 0; step < kNewtonSteps; ++step) {
    const auto contact = contact_with(crossing.primitive->shape, crossing.placed, spot);
    if (!contact) break;
    const auto along = contact->normal - glm::dot(contact->normal, cut.normal) * cut.normal;
    spot.point -= contact->height * along / glm::dot(along, along);
    if (!(glm::distance(spot.point, start) <= spot.reach())) break;
    if (std::abs(contact->height) < kOnSurfacePixels * spot.pixel)
      return Crossing{crossing.primitive, crossing.placed, spot.point, glm::normalize(along)};
  }
  return std::nullopt;
}

class EdgeSearch {
 public:
  EdgeSearch(const Node& tree, const Cut& cut, const Spot& spot) : cut_(cut), spot_(spot) {
    visit_object(tree, glm::dmat4(1));
  }

  std::vector<Crossing> edges;

 private:
  void visit_object(const Node& node, const glm::dmat4& parent) {
    if (!node.is(Combine::group)) return add_edges_of(node, parent);
    const auto placed = placed_in(parent, node, spot_.time);
    for (const auto& child : node.children) visit_object(*child, placed);
  }

  [[gnu::noinline]] void add_edges_of(const Node& object, const glm::dmat4& parent) {
    const auto known = std::ssize(edges);
    visit(object, parent);
    const auto is_buried = [&](const Crossing& each) { return !is_edge_of(object, glm::inverse(parent), each); };
    edges.erase(std::remove_if(edges.begin() + known, edges.end(), is_buried), edges.end());
  }

  void visit(const Node& node, const glm::dmat4& parent) {
    const auto placed = placed_in(parent, node, spot_.time);
    if (!std::holds_alternative<Combine>(node.shape)) add_crossing(node, placed);
    for (const auto& child : node.children) visit(*child, placed);
  }

  [[gnu::noinline]] void add_crossing(const Node& primitive, const glm::dmat4& placed) {
    if (const auto crossing = settled({&primitive, placed, spot_.point}, cut_, spot_)) edges.push_back(*crossing);
  }

  /// Whether the object is on some sides of the point and not on all. Six sides find a corner too.
  [[nodiscard]] bool is_edge_of(const Node& object, const glm::dmat4& inward, const Crossing& crossing) const {
    constexpr int kSides = 6;
    int inside = 0;
    for (int side = 0; side < kSides; ++side) {
      const auto aside = glm::angleAxis(glm::radians(15 + 360.0 * side / kSides), cut_.normal) * crossing.outward;
      inside +=
          holds(object, inward * glm::dvec4(crossing.point + kBesideEdgePixels * spot_.pixel * aside, 1), spot_.time)
              ? 1
              : 0;
    }
    return inside % kSides != 0;
  }

  const Cut& cut_;
  const Spot& spot_;
};

}  // namespace

std::optional<glm::dvec3> edge_near(const SharedNode& tree, const Inspection& inspection, const Spot& spot,
                                    const std::optional<glm::dvec3>& from) {
  const auto shown = shown_of(tree, inspection);
  if (!shown || !inspection.cut) return std::nullopt;
  const auto nearest_to = [&](const glm::dvec3& point) -> std::optional<Crossing> {
    const auto edges = EdgeSearch(*shown, *inspection.cut, {point, spot.pixel, spot.time}).edges;
    if (edges.empty()) return std::nullopt;
    return std::ranges::min(edges, {}, [&](const Crossing& each) { return glm::distance(each.point, point); });
  };
  const auto edge = nearest_to(spot.point);
  if (!edge || !from) return edge ? std::optional(edge->point) : std::nullopt;

  const auto along = glm::cross(edge->outward, inspection.cut->normal);
  const auto square = edge->point + glm::dot(*from - edge->point, along) * along;
  const bool is_near = glm::distance(square, edge->point) < spot.reach() && glm::distance(square, *from) > spot.pixel;
  const auto there = is_near ? nearest_to(square) : std::nullopt;
  return there && glm::distance(there->point, square) < kOnSurfacePixels * spot.pixel ? square : edge->point;
}

}  // namespace kerf::edit
