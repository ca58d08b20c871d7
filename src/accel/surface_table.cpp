#include "accel/surface_table.hpp"

#include <bit>
#include <cstring>
#include <glm/gtc/matrix_transform.hpp>
#include <span>

#include "base/files.hpp"

namespace kerf {
namespace {

/// Below this share of the numbers that it came from, a double is what rounding left of zero.
constexpr double kNoise = 1e-13;

const Bounds kOrigin = Bounds::centered(glm::dvec3(0));
const Bounds kUnitBox = Bounds::centered(glm::dvec3(1));

double denoised(double value, double magnitude) { return std::abs(value) <= kNoise * magnitude ? 0 : value; }

SurfaceTable::Site scaled(const SurfaceTable::Site& site, const glm::dvec3& scale) {
  return {site.placement * glm::scale(glm::dmat4(1), scale), site.paint};
}

}  // namespace

size_t SurfaceTable::KeyHash::operator()(const Key& key) const {
  return std::hash<std::string_view>{}(bytes_of<std::uint32_t>(key));
}

SurfaceTable::Entry SurfaceTable::plane(const Site& site, int axis, double side, double distance) {
  glm::dmat4 face(0);
  face[0][(axis + 1) % 3] = face[1][(axis + 2) % 3] = face[3][3] = 1;
  face[2][axis] = side;
  face[3][axis] = side * distance;
  const Site own{site.placement * face, site.paint};
  if (own.placement.moves()) return add(own, {.tolerance = tolerance_of(own, kOrigin)});

  const auto& m = own.placement.transform;
  auto normal = glm::normalize(glm::cross(glm::dvec3(m[0]), glm::dvec3(m[1])));
  for (int i = 0; i < 3; ++i) normal[i] = denoised(normal[i], 1);
  // Of the two normals, the same plane always gets the same one.
  const double leading = normal.x != 0 ? normal.x : normal.y != 0 ? normal.y : normal.z;
  normal = normal * glm::sign(leading) + 0.0;
  const double magnitude = glm::length(glm::dvec3(m[3])) + glm::length(glm::dvec3(site.placement.transform[3]));
  const double offset = denoised(glm::dot(normal, glm::dvec3(m[3])), magnitude);
  auto entry = add(own, {.shape = {normal, offset}, .tolerance = ROUNDING / 2 * std::abs(offset) + kNoise * magnitude});
  entry.outside = glm::dot(normal, glm::dvec3(m[2])) < 0;
  return entry;
}

SurfaceTable::Entry SurfaceTable::sphere(const Site& site, double radius) {
  const auto own = scaled(site, glm::dvec3(radius));
  const auto size = motions_.uniform_scale(own.placement);
  if (!size) return framed(own, gpu::SURFACE_QUADRIC, {1, 0, 1, 0}, kUnitBox);
  return add(own, {.shape = {glm::dvec3(own.placement.transform[3]), *size},
                   .tolerance = tolerance_of(own, kUnitBox),
                   .kind = gpu::SURFACE_SPHERE});
}

SurfaceTable::Entry SurfaceTable::cone_side(const Site& site, const Cone& cone) {
  const double widest = std::max(cone.radius, cone.top_radius);
  const glm::dvec4 shape(cone.top_radius + cone.radius, cone.top_radius - cone.radius, 0, 0);
  return framed(scaled(site, {widest, widest, cone.height / 2}), gpu::SURFACE_QUADRIC, shape / (2 * widest),
                Bounds::centered({1, 1, 0}));
}

SurfaceTable::Entry SurfaceTable::torus(const Site& site, const Torus& torus) {
  const double reach = torus.radius + torus.tube_radius;
  return framed(scaled(site, glm::dvec3(reach)), gpu::SURFACE_TORUS,
                glm::dvec4(torus.radius, torus.tube_radius, 0, 0) / reach, kUnitBox);
}

SurfaceTable::Entry SurfaceTable::mesh(const Site& site, const Mesh& mesh) {
  const double orientation = meshes_.orientation_of(mesh);
  return framed(site, gpu::SURFACE_MESH, {meshes_.root_of(mesh), orientation, 0, 0}, mesh.bounds);
}

SurfaceTable::Entry SurfaceTable::framed(const Site& site, std::uint8_t kind, const glm::dvec4& shape,
                                         const Bounds& extent) {
  return add(site, {.shape = shape,
                    .tolerance = tolerance_of(site, extent),
                    .into_frame = std::make_shared<glm::dmat4>(glm::inverse(site.placement.transform)),
                    .kind = kind,
                    .undecided = kind == gpu::SURFACE_MESH});
}

SurfaceTable::Entry SurfaceTable::add(const Site& site, Halfspace halfspace) {
  gpu::Surface surface{halfspace.shape, halfspace.kind, NO_INDEX, site.paint, static_cast<float>(halfspace.tolerance)};
  if (halfspace.kind == gpu::SURFACE_MESH) {
    surface.shape.x = std::bit_cast<float>(static_cast<std::uint32_t>(halfspace.shape.x));
  }
  const auto frame = halfspace.into_frame ? frame_of(site.placement.transform) : gpu::Frame{};
  halfspace.index = next_index(flat_.surfaces);

  if (site.placement.moves()) {
    halfspace.undecided = true;
    flat_.moving_surfaces.push_back(mover_of(site.placement, halfspace.index));
  } else {
    Key key{surface.kind, surface.paint};
    std::memcpy(&key[2], &surface.shape, sizeof surface.shape);
    std::memcpy(&key[6], &frame, sizeof frame);
    const auto [place, is_new] = known_.try_emplace(key, next_index(halfspaces_));
    if (!is_new) return {place->second};
  }

  if (halfspace.into_frame) {
    surface.frame = next_index(flat_.frames);
    flat_.frames.push_back(frame);
  }
  flat_.surfaces.push_back(surface);
  halfspaces_.push_back(std::move(halfspace));
  return {next_index(halfspaces_) - 1};
}

double SurfaceTable::tolerance_of(const Site& site, const Bounds& extent) const {
  // The device works out where a moving surface is, in floats.
  const double share = site.placement.moves() ? ROUNDING : ROUNDING / 2;
  return share * max_component(motions_.sweep(extent, site.placement).reach());
}

}  // namespace kerf
