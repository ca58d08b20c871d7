#include "scad/tree.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/limits.hpp"
#include "util/files.hpp"
#include "util/overloaded.hpp"

namespace kerf::scad {
namespace {

constexpr int kOfChildren = 0;

template <class T, class... Ts>
constexpr bool is_any_of = (std::is_same_v<T, Ts> || ...);

/// The dimension that an operation makes, and that which it takes; none for a primitive.
std::pair<int, std::optional<int>> dimensions_of(const Operation& operation) {
  const auto* plain = std::get_if<op::Plain>(&operation);
  if (const auto* import = std::get_if<op::Import>(&operation))
    return {extension_of(import->file) == ".dxf" || extension_of(import->file) == ".svg" ? 2 : 3, std::nullopt};
  if (plain != nullptr && *plain == op::Plain::fill) return {2, 2};
  return std::visit(
      []<class T>(const T& /*each*/) -> std::pair<int, std::optional<int>> {
        using namespace op;
        if (is_any_of<T, Cube, op::Sphere, Cylinder, Polyhedron, Surface>) return {3, std::nullopt};
        if (is_any_of<T, Square, Circle, Polygon, op::Text>) return {2, std::nullopt};
        if (is_any_of<T, LinearExtrude, RotateExtrude, Roof>) return {3, 2};
        if (is_any_of<T, Offset, Projection>) return {2, std::is_same_v<T, Offset> ? 2 : 3};
        return {kOfChildren, kOfChildren};
      },
      operation);
}

}  // namespace

int Resolution::sides(double radius) const {
  constexpr double kGrid = 0x1p-20;
  if (!(radius >= kGrid) || !std::isfinite(fn)) return 3;
  if (fn > 0) return static_cast<int>(std::clamp<double>(rules->rounds_fn_up ? std::ceil(fn) : fn, 3, limits::kSides));
  // With `$fe`, the middle of a facet is at most that far from the circle.
  const double count = fe > 0 ? std::numbers::pi / std::acos(std::max(1 - fe / radius, 0.0))
                              : std::fmin(360 / fa, radius * 2 * std::numbers::pi / fs);
  return static_cast<int>(std::ceil(std::clamp<double>(count, 5, limits::kSides)));
}

int Resolution::arc_sides(double radius, double degrees) const {
  const double share = sides(radius) * std::abs(degrees) / 360;
  return std::max(static_cast<int>(rules->rounds_arcs_up ? std::ceil(share) : share), 1);
}

glm::dmat4 op::LinearExtrude::stretch() const {
  glm::dmat4 matrix(1);
  matrix[2] = glm::dvec4(glm::normalize(direction) * height, 0);
  if (center) matrix[3] -= matrix[2] / 2.0;
  return matrix;
}

glm::dmat4 Element::matrix() const {
  const auto* transform = as<op::Transform>();
  auto result = transform != nullptr ? transform->matrix : glm::dmat4(1);
  for (int i = 0; i < 4 && dimension == 2; ++i) result[i][2] = result[2][i] = i == 2 ? 1 : 0;
  return result;
}

const std::string* Element::file() const {
  if (const auto* import = as<op::Import>()) return &import->file;
  return as<op::Surface>() != nullptr ? &as<op::Surface>()->file : nullptr;
}

bool Element::takes_children() const { return dimensions_of(operation).second.has_value(); }

int Element::child_dimension() const {
  const int taken = dimensions_of(operation).second.value_or(kOfChildren);
  return taken == kOfChildren ? dimension : taken;
}

void Element::find_dimension() {
  const auto [made, taken] = dimensions_of(operation);
  const auto first = std::ranges::find_if(
      children, [](const Element& child) { return child.dimension != 0 && !child.modifiers.background; });
  dimension = !taken ? made : first == children.end() ? 0 : made == kOfChildren ? first->dimension : made;
}

std::string Element::description() const {
  return location.text() + ": " + std::string(name != nullptr ? name->text : name_of(operation));
}

std::string_view name_of(const Operation& operation) {
  constexpr std::array kPlainNames{"group",  "union", "difference", "intersection",
                                   "render", "hull",  "minkowski",  "fill"};
  return std::visit(Overloaded{[&](op::Plain plain) { return kPlainNames.at(static_cast<size_t>(plain)); },
                               []<class T>(const T& /*each*/) { return T::kName; }},
                    operation);
}

}  // namespace kerf::scad
