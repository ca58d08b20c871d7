#include "scad_geometry/meshes.hpp"

#include "modeling/sweeps.hpp"
#include "util/overloaded.hpp"

namespace kerf::scad {

int sides_of(const Resolution& resolution, double radius, bool smooth) {
  constexpr int kMaxDeliberateSides = 8;
  return smooth && !(resolution.fn > 0 && resolution.fn < kMaxDeliberateSides + 1) ? 0 : resolution.sides(radius);
}

std::optional<Node::Shape> shape_of(const Operation& operation, bool smooth) {
  using Result = std::optional<Node::Shape>;
  const auto box = [](const glm::dvec3& size, const glm::dvec3& centered) {
    return Box{-centered / 2.0, size - centered / 2.0};
  };
  return std::visit(
      Overloaded{
          [&](const op::Cube& cube) -> Result { return box(cube.size, cube.center ? cube.size : glm::dvec3(0)); },
          [&](const op::Square& square) -> Result {
            return box({square.size, 1}, {square.center ? square.size : glm::dvec2(0), 0});
          },
          [&](const op::Sphere& ball) -> Result {
            return Sphere{ball.radius, sides_of(ball.resolution, ball.radius, smooth)};
          },
          [&](const op::Circle& disc) -> Result {
            return Cone{disc.radius, disc.radius, 0, 1, {sides_of(disc.resolution, disc.radius, smooth)}};
          },
          [&](const op::Cylinder& c) -> Result {
            const double bottom = c.center ? -c.height / 2 : 0;
            return Cone{c.radius,
                        c.top_radius,
                        bottom,
                        bottom + c.height,
                        {sides_of(c.resolution, std::max(c.radius, c.top_radius), smooth)}};
          },
          [](const auto& /*other*/) { return Result(); }},
      operation);
}

std::vector<Outline> outlines_of(const op::Polygon& polygon) {
  if (polygon.loops.empty()) return {polygon.points};
  std::vector<Outline> outlines;
  for (const auto& path : polygon.loops) {
    auto& outline = outlines.emplace_back();
    for (const auto index : path) outline.push_back(polygon.points[index]);
  }
  return outlines;
}

NodePtr sheet_of(std::vector<Outline> outlines, const std::string& source, const std::stop_token& stop) {
  modeling::require_few_crossings(outlines, stop);
  auto triangles = modeling::extrusion(modeling::tessellate(outlines, stop));
  return make_mesh_node(std::move(triangles), {.source = source, .is_regular = true, .outlines = std::move(outlines)});
}

}  // namespace kerf::scad
