#include "scene/facets.hpp"

#include <algorithm>

#include "scene/degrees.hpp"

namespace kerf {

Ring ring_of(const Sphere& sphere, int index) {
  const auto from_pole = sphere.radius * direction_at(180 * (index + 0.5) / ring_count(sphere));
  return {from_pole.y, -from_pole.x};
}

glm::dvec2 facet_direction(Facets facets, int index) { return direction_at(facets.degrees * index / facets.count); }

void Loft::for_each_face(const std::function<void(std::span<const glm::dvec3>)>& visit) const {
  const size_t sides = directions.size();
  for (size_t low = 0, high = 1; high < rings.size(); low = high++) {
    for (size_t side = 0; side < sides; ++side) {
      const size_t next = (side + 1) % sides;
      const std::array corners{corner(low, side), corner(low, next), corner(high, next), corner(high, side)};
      const std::span<const glm::dvec3> all(corners);
      visit(rings[low].radius == 0 ? all.last(3) : rings[high].radius == 0 ? all.first(3) : all);
    }
  }
  std::vector<glm::dvec3> cap(sides);
  for (const size_t ring : {size_t{0}, rings.size() - 1}) {
    for (size_t side = 0; side < sides; ++side) cap[side] = corner(ring, ring == 0 ? sides - 1 - side : side);
    if (rings[ring].radius != 0) visit(cap);
  }
}

Triangles Loft::surface() const {
  Triangles triangles;
  for_each_face([&](std::span<const glm::dvec3> face) {
    for_each_triangle(0, face.size() - 1, [&](size_t a, size_t b, size_t c) {
      triangles.insert(triangles.end(), {face[a], face[b], face[c]});
    });
  });
  return triangles;
}

std::optional<size_t> facet_count(const Node::Shape& shape) {
  if (std::holds_alternative<Box>(shape)) return 6;
  if (const auto* cone = std::get_if<Cone>(&shape);
      cone != nullptr && cone->facets.count > 0 && cone->facets.degrees == 360)
    return 3 * cone->facets.count;
  if (const auto* sphere = std::get_if<Sphere>(&shape); sphere != nullptr && sphere->sides > 0)
    return static_cast<size_t>(sphere->sides) * sphere->sides / 2;
  return std::nullopt;
}

Loft loft_of(const Node::Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    const auto& [low, high] = *box;
    return {{{1, low.z}, {1, high.z}}, {{low.x, low.y}, {high.x, low.y}, {high.x, high.y}, {low.x, high.y}}};
  }
  Loft loft;
  Facets facets;
  if (const auto* cone = std::get_if<Cone>(&shape)) {
    facets = cone->facets;
    loft.rings = {{cone->radius, cone->bottom}, {cone->top_radius, cone->top}};
  } else {
    const auto& sphere = std::get<Sphere>(shape);
    facets.count = sphere.sides;
    for (int i = 0; i < ring_count(sphere); ++i) loft.rings.push_back(ring_of(sphere, i));
  }
  for (int i = 0; i < facets.count; ++i) loft.directions.push_back(facet_direction(facets, i));
  return loft;
}

}  // namespace kerf
