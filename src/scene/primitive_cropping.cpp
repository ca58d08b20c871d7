// A primitive is cropped in its own frame, where a box stays a box and a cone a cone. Its coordinates there are huge,
// and so is the offset that brings it back. They are measured from a pivot near the window, which is taken up the chain
// of transforms one at a time: so huge offsets cancel before a rotation can round them.
#include "scene/primitive_cropping.hpp"

#include <algorithm>
#include <numbers>
#include <set>

#include "scene/facets.hpp"
#include "scene/mesh_node.hpp"
#include "scene/mesh_repair.hpp"
#include "util/overloaded.hpp"

namespace kerf {
namespace {

/// A cone that is this many times as wide as the window is cropped at its sides too.
constexpr double kWideCone = 32;
/// A curved surface gets facets once its radius is this many times the window's. Its own tolerance is then far larger
/// than their distance from it, which is `kSagitta` of the window.
constexpr double kNearlyFlat = 256;
constexpr double kSagitta = 1e-6;

/// The part of a closed surface on one side of a plane across `axis`. The cap is a fan, whose triangles may overlap
/// with opposite signs, so it keeps all winding numbers.
Triangles clip_surface(const Triangles& surface, int axis, double position, double outward) {
  Triangles kept;
  std::optional<glm::dvec3> hub;
  const auto is_inside = [&](const glm::dvec3& point) { return outward * (point[axis] - position) < 0; };
  for (size_t first = 0; first < surface.size(); first += 3) {
    std::array<glm::dvec3, 4> corners{};
    std::array<glm::dvec3, 2> cut{};
    size_t count = 0;
    bool is_cut = false;
    for (size_t i = 0; i < 3; ++i) {
      const auto& from = surface[first + i];
      const auto& to = surface[first + (i + 1) % 3];
      if (is_inside(from)) corners.at(count++) = from;
      if (is_inside(from) == is_inside(to)) continue;
      // From the nearer end, which both triangles of the edge agree on.
      const auto distance = [&](const glm::dvec3& p) { return std::pair(std::abs(p[axis] - position), p[axis]); };
      const auto [near, far] = std::ranges::minmax(from, to, {}, distance);
      auto crossing = near + (far - near) * ((position - near[axis]) / (far[axis] - near[axis]));
      crossing[axis] = position;
      corners.at(count++) = cut.at(is_inside(from) ? 1 : 0) = crossing;
      is_cut = true;
    }
    for (size_t i = 2; i < count; ++i) kept.insert(kept.end(), {corners[0], corners.at(i - 1), corners.at(i)});
    if (!is_cut) continue;
    if (!hub) hub = cut[0];
    if (*hub != cut[0] && *hub != cut[1]) kept.insert(kept.end(), {cut[0], cut[1], *hub});
  }
  return kept;
}

/// Of `count` steps round a circle, those within `spread` of `angle`, and enough others to go round the middle.
std::set<int> steps_near(double angle, double spread, int count) {
  constexpr int kCoarse = 8;
  const double per_radian = count / (2 * std::numbers::pi);
  std::set<int> steps;
  for (int i = 0; i < kCoarse; ++i) steps.insert(static_cast<int>(1.0 * i * count / kCoarse));
  for (auto i = std::llround((angle - spread) * per_radian) - 2; i <= std::llround((angle + spread) * per_radian) + 2;
       ++i)
    steps.insert(static_cast<int>((i % count + count) % count));
  return steps;
}

class PrimitiveCropper {
 public:
  PrimitiveCropper(std::span<const glm::dmat4> chain, const Bounds& window) : chain_(chain), window_(window) {
    glm::dmat4 whole(1);
    for (const auto& transform : chain) whole *= transform;
    set_pivot(glm::inverse(glm::dmat3(whole)) * (window.center() - glm::dvec3(whole[3])));
  }

  NodePtr operator()(const Box& box) const {
    const auto common = intersection(Bounds{box.low, box.high}.moved(-pivot_), local_);
    return max_component(-common.size()) >= 0 ? nothing() : place(Box{common.low, common.high});
  }

  NodePtr operator()(const Cone& cone) {
    set_pivot({0, 0, pivot_.z});
    const double bottom = std::max(cone.bottom - pivot_.z, local_.low.z);
    const double top = std::min(cone.top - pivot_.z, local_.high.z);
    if (bottom >= top) return nothing();
    const double slope = (cone.top_radius - cone.radius) / (cone.top - cone.bottom);
    const auto radius_at = [&](double z) {
      // From the narrow end, as the other's radius may be huge.
      return std::max(0.0, slope > 0 ? cone.radius + slope * (z - (cone.bottom - pivot_.z))
                                     : cone.top_radius + slope * (z - (cone.top - pivot_.z)));
    };
    const Cone shorter{radius_at(bottom), radius_at(top), bottom, top, cone.facets};
    const double reach = glm::length(glm::dvec2(local_.size())) / 2;
    const double widest = std::max(shorter.radius, shorter.top_radius);
    if (widest <= (cone.facets.count > 0 ? kWideCone : kNearlyFlat) * reach || cone.facets.degrees != 360)
      return place(shorter);
    const double away = glm::length(glm::dvec2(local_.center()));
    const int sides = cone.facets.count > 0 ? cone.facets.count : sides_for(std::min(widest, away + reach), reach);
    return clip(
        Loft{{{shorter.radius, bottom}, {shorter.top_radius, top}}, directions_near(local_.center(), reach, sides)}
            .surface());
  }

  NodePtr operator()(const Sphere& given) {
    set_pivot(glm::dvec3(0));
    const double reach = glm::length(local_.size()) / 2;
    auto middle = local_.center();
    if (glm::length(middle) - reach > given.radius) return nothing();
    if (given.sides == 0 && given.radius <= kNearlyFlat * reach) return nullptr;
    const Sphere sphere{given.radius, given.sides > 0 ? given.sides : sides_for(given.radius, reach)};
    // A true sphere's facets may be turned, to keep its crowded poles away from the window.
    const bool is_turned = given.sides == 0 && std::abs(middle.z) > glm::length(glm::dvec2(middle));
    if (is_turned) middle = {middle.z, middle.x, middle.y};
    Loft loft{.directions = directions_near(middle, reach, sphere.sides)};
    const double polar = std::atan2(glm::length(glm::dvec2(middle)), -middle.z);
    auto rings = steps_near(polar, spread_of(glm::length(middle), reach), 2 * ring_count(sphere));
    rings.insert(ring_count(sphere) - 1);
    for (const int ring : rings) {
      if (ring < ring_count(sphere)) loft.rings.push_back(ring_of(sphere, ring));
    }
    auto surface = loft.surface();
    for (auto& corner : surface) corner = is_turned ? glm::dvec3(corner.y, corner.z, corner.x) : corner;
    return clip(std::move(surface));
  }

  NodePtr operator()(const MeshPtr& mesh) const {
    if (mesh->has_own_look() || !mesh->normals.empty() || !as_solid(mesh).mesh) return nullptr;
    auto surface = solid_surface(mesh);
    for (auto& corner : surface) corner -= pivot_;
    return clip(std::move(surface), mesh->source);
  }

  NodePtr operator()(const auto& /*other*/) const { return nullptr; }

  /// All of the window, if the shape holds that.
  [[nodiscard]] NodePtr filling(const Node::Shape& shape) const {
    std::array<glm::dvec3, 8> corners{};
    for (int i = 0; i < 8; ++i) corners.at(i) = pivot_ + local_.corner(i);
    return surely_contains(shape, corners) ? place(Box{local_.low, local_.high}) : nullptr;
  }

 private:
  static NodePtr nothing() { return make_node({.shape = CsgOp::unite}); }

  static int sides_for(double radius, double reach) {
    return static_cast<int>(std::min(std::numbers::pi * std::sqrt(radius / (2 * kSagitta * reach)), 1e9));
  }

  /// Half the angle that a ball subtends.
  static double spread_of(double distance, double radius) {
    return distance > radius ? std::asin(radius / distance) : std::numbers::pi;
  }

  static std::vector<glm::dvec2> directions_near(const glm::dvec2& point, double reach, int sides) {
    std::vector<glm::dvec2> directions;
    for (const int step : steps_near(std::atan2(point.y, point.x), spread_of(glm::length(point), reach), sides))
      directions.push_back(facet_direction({sides}, step));
    return directions;
  }

  void set_pivot(const glm::dvec3& pivot) {
    pivot_ = pivot;
    to_window_ = translation(pivot);
    for (size_t i = chain_.size(); i-- > 0;) to_window_ = chain_[i] * to_window_;
    local_ = transformed(window_.moved(-glm::dvec3(to_window_[3])), glm::inverse(glm::dmat3(to_window_)), HUGE_VAL);
  }

  [[nodiscard]] NodePtr place(const Node::Shape& shape) const {
    return make_node({.shape = shape, .transform = to_window_});
  }

  [[nodiscard]] NodePtr clip(Triangles surface, const std::string& source = "") const {
    for (int axis = 0; axis < 3; ++axis)
      surface = clip_surface(clip_surface(surface, axis, local_.low[axis], -1), axis, local_.high[axis], 1);
    for (auto& corner : surface) corner = to_window_ * glm::dvec4(corner, 1);
    if (glm::determinant(glm::dmat3(to_window_)) < 0) std::ranges::reverse(surface);
    const auto node = make_mesh_node(std::move(surface), {.source = source});
    const auto* mesh = std::get_if<MeshPtr>(&node->shape);
    return mesh != nullptr && as_solid(*mesh).mesh ? node : nothing();
  }

  std::span<const glm::dmat4> chain_;
  Bounds window_;
  glm::dvec3 pivot_{0};
  glm::dmat4 to_window_{1};  ///< From the primitive's frame, with the pivot as its origin.
  Bounds local_;             ///< Around the window, in that frame.
};

}  // namespace

bool surely_contains(const Node::Shape& shape, std::span<const glm::dvec3> points) {
  const auto inscribed = [](int sides) { return sides > 0 ? std::cos(std::numbers::pi / sides) : 1; };
  return std::ranges::all_of(points, [&](const glm::dvec3& point) {
    return std::visit(Overloaded{[&](const Box& box) {
                                   return Bounds{box.low, box.high}.contains(point);
                                 },
                                 [&](const Cone& cone) {
                                   const double share = (point.z - cone.bottom) / (cone.top - cone.bottom);
                                   return share >= 0 && share <= 1 && cone.facets.degrees == 360 &&
                                          glm::length(glm::dvec2(point)) <
                                              std::lerp(cone.radius, cone.top_radius, share) *
                                                  inscribed(cone.facets.count);
                                 },
                                 [&](const Sphere& sphere) {
                                   return glm::length(point) < sphere.radius * std::pow(inscribed(sphere.sides), 2);
                                 },
                                 [&](Plane) { return point.z <= 0; }, [](const auto& /*other*/) { return false; }},
                      shape);
  });
}

std::optional<bool> surface_encloses(const Triangles& surface, const Bounds& box) {
  for (size_t i = 0; i < surface.size(); i += 3) {
    const auto [a, b, c] =
        std::array{surface[i] - box.center(), surface[i + 1] - box.center(), surface[i + 2] - box.center()};
    const auto normal = glm::cross(b - a, c - a);
    if (Bounds::centered(box.size() / 2.0).overlaps({glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))}) &&
        std::abs(glm::dot(normal, a)) <= glm::dot(glm::abs(normal), box.size() / 2.0))
      return std::nullopt;
  }
  return std::abs(winding_number(surface, box.center())) > 0.5;
}

NodePtr crop_primitive(const Node& node, std::span<const glm::dmat4> chain, const Bounds& window) {
  PrimitiveCropper cropper(chain, window);
  auto cropped = cropper.filling(node.shape);
  if (!cropped) cropped = std::visit(cropper, node.shape);
  if (!cropped || !node.material) return cropped;
  Node painted = *cropped;
  painted.material = node.material;
  return make_node(std::move(painted));
}

}  // namespace kerf
