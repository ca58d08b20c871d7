#include "analysis/check/measured_solid.hpp"

#include "analysis/check/mesh_tree.hpp"
#include "modeling/distant_bodies.hpp"
#include "modeling/subtrees.hpp"
#include "scene/local_origin.hpp"
#include "solid/bodies.hpp"

namespace kerf::checking {
namespace {

/// The coarser mesh is that of an export, whose sagitta is so many times the finer one's.
constexpr double kCoarsening = 4;

MeasuredSolid measure_mesh(solid::IndexedMesh mesh) {
  MeasuredSolid measured{std::move(mesh)};
  for (const auto& body : solid::split_bodies(measured.mesh)) {
    const double volume = solid::volume_of(body);
    const double area = solid::area_of(body);
    const auto bounds = solid::bounds_of(body);
    measured.bodies.push_back({point_on(body), volume});
    // By so much, welding may have moved each face.
    const double rounding = resolution_of(bounds) / 50;
    measured.volume = {measured.volume.value + volume, measured.volume.error + rounding * area};
    measured.area = {measured.area.value + area,
                     measured.area.error + 4 * rounding * area / glm::length(bounds.size())};
    measured.center += volume / measured.volume.value * (solid::centroid_of(body) - measured.center);
    measured.center_error = std::max(measured.center_error, 5 * rounding);
  }
  return measured;
}

/// Richardson extrapolation: what facets lose is in proportion to their sagitta.
template <class Value>
void extrapolate(Value& fine, double& error, const Value& coarse) {
  error += glm::length(fine - coarse) / 2;
  fine += (fine - coarse) / (kCoarsening - 1);
}

}  // namespace

MeasuredSolid measure_solid(const Mesher& mesher, double sagitta) {
  auto fine = measure_mesh(mesher(sagitta));
  fine.sagitta = sagitta;
  if (sagitta == 0 || fine.mesh.triangles.empty()) return fine;
  const auto coarse = measure_mesh(mesher(kCoarsening * sagitta));
  extrapolate(fine.volume.value, fine.volume.error, coarse.volume.value);
  extrapolate(fine.area.value, fine.area.error, coarse.area.value);
  if (!coarse.mesh.triangles.empty()) extrapolate(fine.center, fine.center_error, coarse.center);
  return fine;
}

MeasuredSolid measure_solid(const Node& solid, const std::stop_token& stop) {
  const bool is_polyhedral = modeling::Subtrees(solid).of(solid).is_polyhedral;
  return measure_solid([&](double sagitta) { return modeling::mesh_distant_bodies(solid, sagitta, {stop}); },
                       is_polyhedral ? 0 : modeling::default_sagitta(solid) / kCoarsening);
}

double resolution_of(const Bounds& bounds, bool is_rounded) {
  return 2e-5 * max_component((is_rounded ? bounds : bounds.moved(-choose_local_origin(bounds))).reach());
}

}  // namespace kerf::checking
