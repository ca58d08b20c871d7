#include "edit/picking.hpp"

#include <algorithm>
#include <numbers>

#include "base/overloaded.hpp"

namespace kerf::edit {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kSnapPixels = 7;
constexpr double kOnCapPixels = 0.05;

/// How far a point is from the axis, where round is a polygon with its corners at that distance.
double radius_of(const glm::dvec3& p, const Facets& facets) {
  const double radius = glm::length(glm::dvec2(p));
  if (facets.count == 0) return radius;
  const double step = glm::radians(facets.degrees) / facets.count;
  const double angle = std::atan2(p.y, p.x) + (p.y < 0 ? 2 * kPi : 0);
  return radius * std::cos(std::fmod(angle, step) - step / 2) / std::cos(step / 2);
}

double level_of(const Sphere& sphere, const glm::dvec3& p) {
  if (sphere.sides == 0) return glm::length(p) - sphere.radius;
  const int rings = (sphere.sides + 1) / 2;
  const glm::dvec2 profile(p.z, radius_of(p, {sphere.sides}));
  const double off_facet = std::remainder(std::atan2(profile.y, profile.x), kPi / rings);
  return glm::length(profile) * std::cos(off_facet) - sphere.radius * std::cos(kPi / rings / 2);
}

/// The height over the nearest of the triangles that are about the point. With none, it counts as deep inside.
double level_of(const Mesh& mesh, const glm::dvec3& p, double reach) {
  double level = -2 * reach;
  for (size_t i = 0; i < mesh.corners.size(); i += 3) {
    const std::array<glm::dvec3, 3> c{mesh.corners[i], mesh.corners[i + 1], mesh.corners[i + 2]};
    if (max_component(glm::max(glm::min(c[0], glm::min(c[1], c[2])) - p, p - glm::max(c[0], glm::max(c[1], c[2])))) >
        reach)
      continue;
    const auto normal = glm::normalize(glm::cross(c[1] - c[0], c[2] - c[0]));
    const double height = glm::dot(normal, p - c[0]);
    const auto is_within_edge = [&](size_t k) {
      return glm::dot(glm::cross(glm::normalize(c.at((k + 1) % 3) - c.at(k)), p - c.at(k)), normal) >= -0.1 * reach;
    };
    if (std::abs(height) < std::abs(level) && is_within_edge(0) && is_within_edge(1) && is_within_edge(2))
      level = height;
  }
  return level;
}

/// Zero on the surface, negative inside, and about linear near it.
double level_of(const Node::Shape& shape, const glm::dvec3& p, double reach) {
  const auto between = [](double x, double low, double high) { return std::max(low - x, x - high); };
  return std::visit(
      Overloaded{
          [](Combine) { return kHorizon; },
          [&](const Box& box) { return max_component(glm::max(box.low - p, p - box.high)); },
          [&](const Sphere& sphere) { return level_of(sphere, p); },
          [&](const Cone& cone) {
            const double radius =
                std::lerp(cone.radius, cone.top_radius, (p.z - cone.bottom) / (cone.top - cone.bottom));
            return std::max(between(p.z, cone.bottom, cone.top), radius_of(p, cone.facets) - radius);
          },
          [&](const Torus& torus) { return std::hypot(radius_of(p, {}) - torus.radius, p.z) - torus.tube_radius; },
          [&](Plane) { return p.z; },
          [&](const Trapezoid& t) {
            const double up = (p.y - t.bottom.y) / (t.top.y - t.bottom.y);
            return std::max(
                {between(p.z, 0, 1), between(p.y, t.bottom.y, t.top.y),
                 between(p.x, std::lerp(t.bottom.left, t.top.left, up), std::lerp(t.bottom.right, t.top.right, up))});
          },
          [&](const SharedMesh& mesh) { return level_of(*mesh, p, reach); }},
      shape);
}

/// A primitive that holds a point, or nearly does.
struct Nearby {
  NodePath path;
  double height;  ///< Of the point over its surface, in the world.
  glm::dvec3 normal;
  bool cuts;
};

class Survey {
 public:
  Survey(const Node& tree, const Inspection& inspection, const Spot& spot) : inspection_(inspection), spot_(spot) {
    visit(tree, glm::dmat4(1), false);
  }

  std::vector<Nearby> found;

 private:
  void visit(const Node& node, const glm::dmat4& parent, bool cuts) {
    if (inspection_.hides(path_)) return;
    const auto placed = place(node, parent);
    if (!std::holds_alternative<Combine>(node.shape)) measure(node.shape, placed, cuts);
    const bool subtracts = node.is(Combine::subtract) && path_.size() >= inspection_.isolated.size();
    for (path_.push_back(0); path_.back() < node.children.size(); ++path_.back()) {
      visit(*node.children[path_.back()], placed, cuts || (subtracts && path_.back() > 0));
    }
    path_.pop_back();
  }

  [[nodiscard, gnu::noinline]] glm::dmat4 place(const Node& node, const glm::dmat4& parent) const {
    return (node.spin ? parent * spin_at(node, spot_.time) : parent) * node.transform;
  }

  [[gnu::noinline]] void measure(const Node::Shape& shape, const glm::dmat4& placed, bool cuts) {
    const double reach = kSnapPixels * spot_.pixel;
    if (overlap(transformed(shape_bounds(shape), placed).grown(glm::dvec3(reach)), {spot_.point, spot_.point}).empty())
      return;
    const auto inward = glm::inverse(placed);
    const double own_reach = reach * max_component(abs_linear(inward) * glm::dvec3(1));
    const auto level = [&](const glm::dvec3& offset) {
      return level_of(shape, inward * glm::dvec4(spot_.point + offset, 1), own_reach);
    };
    const double here = level(glm::dvec3(0));
    const double step = 1e-3 * spot_.pixel;
    const auto slope = (glm::dvec3(level({step, 0, 0}), level({0, step, 0}), level({0, 0, step})) - here) / step;
    const double steepness = glm::length(slope);
    found.push_back(steepness > 0 ? Nearby{path_, here / steepness, slope / steepness, cuts}
                                  : Nearby{path_, -2 * reach, slope, cuts});
  }

  const Inspection& inspection_;
  const Spot& spot_;
  NodePath path_;
};

bool is_on_cap(const Inspection& inspection, const Spot& spot) {
  return inspection.cut && std::abs(inspection.cut->height_of(spot.point)) < kOnCapPixels * spot.pixel;
}

}  // namespace

std::optional<NodePath> primitive_at(const Node& tree, const Inspection& inspection, const Spot& spot) {
  auto found = Survey(tree, inspection, spot).found;
  const bool on_cap = is_on_cap(inspection, spot);
  // A ghost is a little inside its cutter.
  const double farthest = (inspection.ghosts ? kSnapPixels : 1) * spot.pixel;
  std::erase_if(found, [&](const Nearby& each) {
    return on_cap ? each.cuts || each.height > 0 : std::abs(each.height) > (each.cuts ? farthest : spot.pixel);
  });
  if (found.empty()) return std::nullopt;
  return std::ranges::min(found, {}, [](const Nearby& each) { return std::abs(each.height); }).path;
}

glm::dvec3 snapped(const Node& tree, const Inspection& inspection, const Spot& spot) {
  if (!is_on_cap(inspection, spot)) return spot.point;
  const auto& across = inspection.cut->normal;
  glm::dvec3 best(0);
  double shortest = kSnapPixels * spot.pixel;
  const Survey survey(tree, inspection, spot);
  for (const auto& each : survey.found) {
    const auto along = each.normal - glm::dot(each.normal, across) * across;
    const auto move = -each.height * along / glm::dot(along, along);
    if (glm::length(move) < shortest) std::tie(best, shortest) = std::pair(move, glm::length(move));
  }
  return spot.point + best;
}

}  // namespace kerf::edit
