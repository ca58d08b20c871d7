#include "io/scad/primitives.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/scad/polyhedron.hpp"
#include "io/scad/trapezoids.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::scad {
namespace {

constexpr int kMaxDeliberateSides = 8;

bool is_length(double value) { return value >= 1 / limits::kMagnitude && std::isfinite(value); }

double start_of(const Parameters& parameters, double length) {
  return parameters.number_or("center", 0) != 0 ? -length / 2 : 0;
}

NodePtr box(const Parameters& parameters, bool flat) {
  const auto& given = parameters["size"];
  const auto size = flat ? glm::dvec3(parameters.vector<glm::dvec2>(given), 1) : parameters.vector<glm::dvec3>(given);
  if (!is_length(size.x) || !is_length(size.y) || !is_length(size.z)) return nullptr;
  const glm::dvec3 low(start_of(parameters, size.x), start_of(parameters, size.y),
                       flat ? 0 : start_of(parameters, size.z));
  return make_node({.shape = Box{low, low + size}});
}

NodePtr cylinder(const Parameters& parameters, bool smooth) {
  const double radius = parameters.number("r1");
  const double top_radius = parameters.number("r2");
  const double height = parameters.number("h");
  if (!is_length(height) || !is_length(radius + top_radius) || radius < 0 || top_radius < 0) return nullptr;
  const double bottom = start_of(parameters, height);
  const int sides = sides_of(parameters, std::max(radius, top_radius), smooth);
  return make_node({.shape = Cone{radius, top_radius, bottom, bottom + height, {sides}}});
}

NodePtr sphere_or_circle(const Parameters& parameters, bool flat, bool smooth) {
  const double radius = parameters.number("r");
  if (!is_length(radius)) return nullptr;
  const int sides = sides_of(parameters, radius, smooth);
  return make_node({.shape = flat ? Node::Shape(Cone{radius, radius, 0, 1, {sides}}) : Sphere{radius, sides}});
}

/// The points that each path names; with no paths, one path through all of them.
template <class Point>
std::optional<std::vector<std::vector<Point>>> paths_of(const Parameters& parameters, std::string_view name) {
  std::vector<Point> points;
  if (const Value* given = parameters.find("points")) {
    for (const auto& point : parameters.list(*given)) {
      if (!std::isfinite(glm::length(points.emplace_back(parameters.vector<Point>(point))))) return std::nullopt;
    }
  }
  const Value* given = parameters.find(name);
  if (given == nullptr || parameters.list(*given).empty()) return std::vector(name == "paths" ? 1 : 0, points);
  std::vector<std::vector<Point>> paths;
  for (const auto& path : given->items) {
    paths.emplace_back();
    for (const auto& index : parameters.list(path))
      paths.back().push_back(points[parameters.index(index, points.size())]);
  }
  return paths;
}

NodePtr polyhedron(const Parameters& parameters, const std::stop_token& stop) {
  const auto faces = paths_of<glm::dvec3>(parameters, "faces");
  if (!faces) return nullptr;
  auto mesh = std::make_shared<Mesh>(Mesh{.source = parameters.location() + ": polyhedron"});
  for (const auto& face : *faces) add_face(face, *mesh, stop);
  return mesh->corners.empty() ? nullptr : make_node({.shape = mesh});
}

}  // namespace

int sides_of(const Parameters& parameters, double radius, bool smooth) {
  constexpr double kGrid = 0x1p-20;
  constexpr double kFinest = 0.01;
  const double fixed = parameters.number_or("$fn", 0);
  if (smooth && !(fixed > 0 && fixed < kMaxDeliberateSides + 1)) return 0;
  if (radius < kGrid || !std::isfinite(fixed)) return 3;
  if (fixed > limits::kSides)
    fail("{}: $fn = {} is past the limit of {}", parameters.location(), fixed, limits::kSides);
  if (fixed > 0) return std::max(static_cast<int>(fixed), 3);
  const double by_angle = 360 / std::fmax(parameters.number_or("$fa", 12), kFinest);
  const double by_size = radius * 2 * std::numbers::pi / std::fmax(parameters.number_or("$fs", 2), kFinest);
  return static_cast<int>(std::ceil(std::max(std::min(by_angle, by_size), 5.0)));
}

NodePtr primitive_of(std::string_view name, const Parameters& parameters, const LoadOptions& options) {
  if (name == "cube" || name == "square") return box(parameters, name == "square");
  if (name == "sphere" || name == "circle") return sphere_or_circle(parameters, name == "circle", options.smooth);
  if (name == "cylinder") return cylinder(parameters, options.smooth);
  if (name == "polyhedron") return polyhedron(parameters, options.stop);
  const auto outlines = paths_of<glm::dvec2>(parameters, "paths");
  return outlines ? sheet_of(*outlines, options.stop) : nullptr;
}

}  // namespace kerf::scad
