#include "modeling/primitive_surfaces.hpp"

#include <numbers>

#include "scene/facets.hpp"
#include "scene/limits.hpp"
#include "scene/mesh_node.hpp"
#include "scene/mesh_repair.hpp"
#include "util/fail.hpp"
#include "util/overloaded.hpp"

namespace kerf::modeling {
namespace {

void require_few_triangles(double count) {
  if (count > limits::kMeshedTriangles)
    fail("a shape would have {:.3g} triangles; the limit for a mesh is {}", count, limits::kMeshedTriangles);
}

Triangles surface_of_cone(Cone cone, double sagitta) {
  if (cone.facets.count == 0) cone.facets = {sides_within(sagitta, std::max(cone.radius, cone.top_radius))};
  auto loft = loft_of(cone);
  if (cone.facets.degrees != 360)
    loft.directions.insert(loft.directions.end(), {facet_direction(cone.facets, cone.facets.count), {0, 0}});
  return loft.surface();
}

Triangles surface_of_sphere(const Sphere& sphere, double sagitta) {
  const int sides = sphere.sides > 0 ? sphere.sides : sides_within(sagitta / 2, sphere.radius);
  require_few_triangles(1.0 * sides * sides);
  auto loft = loft_of(Sphere{sphere.radius, sides});
  if (sphere.sides > 0) return loft.surface();
  // A true sphere keeps its poles and its equator.
  loft.rings.clear();
  for (int i = 0; i <= sides / 2; ++i) {
    const auto from_pole = sphere.radius * facet_direction({sides}, i);
    loft.rings.push_back({from_pole.y, -from_pole.x});
  }
  return loft.surface();
}

Triangles surface_of_torus(const Torus& torus, double sagitta) {
  const Facets around{sides_within(sagitta / 2, torus.radius + torus.tube_radius)};
  const Facets across{sides_within(sagitta / 2, torus.tube_radius)};
  require_few_triangles(2.0 * around.count * across.count);
  const auto corner = [&](int i, int k) {
    const auto tube = torus.tube_radius * facet_direction(across, k);
    return glm::dvec3(std::max(torus.radius + tube.x, 0.0) * facet_direction(around, i), tube.y);
  };
  Triangles surface;
  for (int i = 0; i < around.count; ++i) {
    for (int k = 0; k < across.count; ++k) {
      const std::array quad{corner(i, k), corner(i + 1, k), corner(i + 1, k + 1), corner(i, k + 1)};
      surface.insert(surface.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
    }
  }
  return surface;
}

}  // namespace

int sides_within(double sagitta, double radius) {
  const double sides = std::numbers::pi / std::acos(1 - std::min(sagitta / radius, 1.0));
  require_few_triangles(sides);
  return 4 * std::max(static_cast<int>(std::ceil(sides / 4)), 2);
}

Triangles surface_of_primitive(const Node::Shape& shape, double sagitta) {
  return std::visit(Overloaded{[&](const Cone& cone) { return surface_of_cone(cone, sagitta); },
                               [&](const Sphere& sphere) { return surface_of_sphere(sphere, sagitta); },
                               [&](const Torus& torus) { return surface_of_torus(torus, sagitta); },
                               [](const MeshPtr& mesh) {
                                 if (const auto solid = as_solid(mesh); !solid.mesh) throw Error(solid.message);
                                 return solid_surface(mesh);
                               },
                               [&](const auto& /*box*/) { return loft_of(shape).surface(); }},
                    shape);
}

}  // namespace kerf::modeling
