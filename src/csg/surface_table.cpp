#include "csg/surface_table.hpp"

#include <cstring>
#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

#include "util/hash.hpp"
#include "util/segmented_array.hpp"

namespace kerf {
namespace {

/// A value below this fraction of its inputs is treated as zero.
constexpr double kDoubleEpsilon = 1e-13;
constexpr double kPi = std::numbers::pi;

const Bounds kUnitBox = Bounds::centered(glm::dvec3(1));

double snap_to_zero(double value, double magnitude) {
  return std::abs(value) <= kDoubleEpsilon * magnitude ? 0 : value;
}

glm::dmat4 scaling(const glm::dvec3& scale) { return glm::scale(glm::dmat4(1), scale); }

/// How far apart rounding may have put this surface and another that was meant to be flush with it, along each axis.
glm::dvec3 rounding_error(const SurfaceTable::SurfaceContext& site, const Bounds& extent) {
  return site.rounding ? 2.0 * site.rounding->of(extent, site.to_object.matrix) : glm::dvec3(0);
}

}  // namespace

size_t SurfaceTable::KeyHash::operator()(const Key& key) const { return hash_values(0, key); }

SurfaceTable::Entry SurfaceTable::plane(const SurfaceContext& site, const glm::dvec3& outward, const glm::dvec3& point,
                                        const Bounds& face) {
  const auto z = glm::normalize(outward);
  const auto x = glm::normalize(glm::cross(z, std::abs(z.z) < 0.5 ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 0, 0)));
  const auto own = site.to_object * glm::dmat4(glm::dvec4(x, 0), glm::dvec4(glm::cross(z, x), 0), glm::dvec4(z, 0),
                                               glm::dvec4(point, 1));
  const auto& m = own.matrix;
  auto normal = glm::normalize(glm::cross(glm::dvec3(m[0]), glm::dvec3(m[1])));
  const double error_bound = glm::dot(glm::abs(normal), rounding_error(site, face));
  if (own.moves())
    return add(own, site.material_override,
               {.tolerance = error_bound + float_error(own, Bounds::centered(glm::dvec3(0)))});

  for (int i = 0; i < 3; ++i) normal[i] = snap_to_zero(normal[i], 1);
  // Canonical orientation: a plane always gets the same one of its two normals.
  const double leading = normal.x != 0 ? normal.x : normal.y != 0 ? normal.y : normal.z;
  normal = normal * glm::sign(leading) + 0.0;
  const double magnitude = glm::length(glm::dvec3(m[3])) + glm::length(glm::dvec3(site.to_object.matrix[3]));
  const double offset = snap_to_zero(glm::dot(normal, glm::dvec3(m[3])), magnitude);
  Halfspace halfspace{.shape = {normal, offset},
                      .tolerance = error_bound + ROUNDING_ERROR / 2 * std::abs(offset) + kDoubleEpsilon * magnitude};
  for (int axis = 0; axis < 3; ++axis) {
    if (glm::dvec3(glm::vec3(normal)) == glm::dmat3(1)[axis]) halfspace.axis = axis;
  }
  auto entry = add(own, site.material_override, halfspace);
  entry.outside = glm::dot(normal, glm::dvec3(m[2])) < 0;
  return entry;
}

SurfaceTable::Entry SurfaceTable::sphere(const SurfaceContext& site, const Sphere& sphere) {
  const auto own = site.to_object * scaling(glm::dvec3(sphere.radius));
  Halfspace halfspace{.shape = {1, 0, 1, 0},
                      .tolerance = glm::length(rounding_error(site, shape_bounds(sphere))) + float_error(own, kUnitBox),
                      .kind = gpu::SURFACE_QUADRIC};
  if (sphere.sides > 0) {
    const int rings = (sphere.sides + 1) / 2;
    halfspace.kind = gpu::SURFACE_FACETED_SPHERE;
    halfspace.shape = {kPi / rings, 0, 2 * kPi / sphere.sides, sphere.sides};
  } else if (const auto size = solid_.motions.uniform_scale(own)) {
    halfspace.kind = gpu::SURFACE_SPHERE;
    halfspace.shape = {glm::dvec3(own.matrix[3]), *size};
  }
  return add(own, site.material_override, halfspace);
}

SurfaceTable::Entry SurfaceTable::cone_side(const SurfaceContext& site, const Cone& cone) {
  const double widest = std::max(cone.radius, cone.top_radius);
  const double widening = cone.top_radius - cone.radius;
  const auto own = site.to_object * glm::scale(glm::translate(glm::dmat4(1), {0, 0, (cone.top + cone.bottom) / 2}),
                                               {widest, widest, (cone.top - cone.bottom) / 2});
  // Moving a cylinder along its axis does not move its side.
  const auto axis = glm::normalize(glm::dvec3(own.matrix[2]));
  const auto felt = glm::sqrt(glm::max(1.0 - axis * axis, 0.0)) + std::abs(widening) / (cone.top - cone.bottom);
  Halfspace halfspace{.shape = glm::dvec4(cone.top_radius + cone.radius, widening, 0, 0) / (2 * widest),
                      .tolerance = glm::length(rounding_error(site, shape_bounds(cone)) * glm::min(felt, 1.0)) +
                                   float_error(own, Bounds::centered({1, 1, 0})),
                      .kind = gpu::SURFACE_QUADRIC};
  if (cone.facets.count > 0) {
    halfspace.kind = gpu::SURFACE_FACETED_CONE;
    halfspace.shape.z = glm::radians(cone.facets.degrees) / cone.facets.count;
    halfspace.shape.w = cone.facets.count;
  }
  return add(own, site.material_override, halfspace);
}

SurfaceTable::Entry SurfaceTable::torus(const SurfaceContext& site, const Torus& torus) {
  const double reach = torus.radius + torus.tube_radius;
  const auto own = site.to_object * scaling(glm::dvec3(reach));
  return add(own, site.material_override,
             {.shape = glm::dvec4(torus.radius, torus.tube_radius, 0, 0) / reach,
              .tolerance = glm::length(rounding_error(site, shape_bounds(torus))) + float_error(own, kUnitBox),
              .kind = gpu::SURFACE_TORUS});
}

SurfaceTable::Entry SurfaceTable::mesh(const SurfaceContext& site, const Bounds& extent) {
  // The number keeps it from being merged with another.
  return add(site.to_object, site.material_override,
             {.shape = {solid_.surfaces.size(), 0, 0, 0},
              .tolerance = glm::length(rounding_error(site, extent)) + 2 * float_error(site.to_object, extent),
              .kind = gpu::SURFACE_MESH,
              .is_moving_or_mesh = true});
}

SurfaceTable::Entry SurfaceTable::add(const InstanceTransform& to_object, std::uint32_t material_override,
                                      Halfspace halfspace) {
  gpu::Surface surface{halfspace.shape, halfspace.kind, NO_INDEX, material_override,
                       static_cast<float>(halfspace.tolerance)};
  const bool has_frame = halfspace.kind != gpu::SURFACE_PLANE && halfspace.kind != gpu::SURFACE_SPHERE;
  const auto frame = has_frame ? local_frame_of(to_object.matrix) : gpu::LocalFrame{};
  if (to_object.moves()) {
    halfspace.is_moving_or_mesh = true;
    solid_.animated_surfaces.push_back(animated_transform(to_object, next_index(solid_.surfaces)));
  } else {
    Key key{surface.kind, surface.material_override};
    std::memcpy(&key[2], &surface.shape, sizeof surface.shape);
    std::memcpy(&key[6], &frame, sizeof frame);
    if (const auto [entry, is_new] = known_.try_emplace(key, next_index(solid_.halfspaces)); !is_new) {
      auto& same = solid_.halfspaces[entry->second];
      same.tolerance = std::max(same.tolerance, halfspace.tolerance);
      return {entry->second};
    }
  }

  if (has_frame) {
    halfspace.into_frame = std::make_shared<glm::dmat4>(glm::inverse(to_object.matrix));
    surface.frame = next_index(solid_.frames);
    solid_.frames.push_back(frame);
  }
  if (halfspace.kind == gpu::SURFACE_FACETED_CONE) halfspace.inscribed_scale = std::cos(halfspace.shape.z / 2);
  if (halfspace.kind == gpu::SURFACE_FACETED_SPHERE) {
    halfspace.inscribed_scale = std::cos(halfspace.shape.z / 2) * std::cos(halfspace.shape.x / 2);
  }
  solid_.surfaces.push_back(surface);
  solid_.halfspaces.push_back(std::move(halfspace));
  return {next_index(solid_.halfspaces) - 1};
}

double SurfaceTable::float_error(const InstanceTransform& to_object, const Bounds& extent) const {
  // The device transforms a moving surface in single precision.
  const double fraction = to_object.moves() ? ROUNDING_ERROR : ROUNDING_ERROR / 2;
  return fraction * max_component(solid_.motions.sweep(extent, to_object).reach());
}

}  // namespace kerf
