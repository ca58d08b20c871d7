// One step of a random walk, for camera paths and photons alike: free flight to the next surface or medium vertex, and
// scattering there.
//
// Steps leave out the scaling of radiance by the square of the index of refraction, so that photons keep their weight
// and Russian roulette sees true throughput. The path integrator applies it where it finds light.
#include "shading/boundary.cl"
#include "shading/layers.cl"
#include "shading/medium.cl"

typedef struct {
  Ray ray;
  float3 throughput;  // Zero once the path has ended.
  VolumeStack volumes;
  uint depth;
  uint convex_instance;  // The convex instance that the ray has just been reflected from, and so cannot hit; or
                         // NO_INDEX.
  float2 cone;           // The ray cone's width at the origin, and its growth per unit of length. Curvature is ignored.
} PathState;

typedef struct {
  Hit hit;  // Its t is the segment's length, whether or not that ends on a surface.
  bool scatters;
} PathSegment;

// A path can leave a mesh's medium through a hole. This often it checks that a surface is still ahead.
#ifndef BOUNCES_BETWEEN_LEAK_CHECKS
#define BOUNCES_BETWEEN_LEAK_CHECKS 32
#endif

INLINE bool escapes(PathSegment segment) { return !segment.scatters && !is_hit(segment.hit); }

// The sampled distance in a medium; that plus a rounding margin; and the ray's tmax.
typedef struct {
  float free_path, padded_path, tmax;
} FreeFlight;

INLINE FreeFlight no_free_flight(void) {
  FreeFlight flight;
  flight.free_path = flight.padded_path = flight.tmax = FLT_MAX;
  return flight;
}

INLINE FreeFlight sample_free_flight(const SceneData* scene, const PathState* path, Sampler* sampler) {
  FreeFlight flight = no_free_flight();
  if (!is_scattering(scene, path->volumes)) return flight;
  flight.free_path = sample_free_path(channels_of(current_medium(scene, path->volumes)->scattering), path->throughput,
                                      next_2d(sampler));
  // A medium vertex within rounding error of the surface might end up outside it.
  flight.padded_path =
      min(flight.free_path + 4 * ROUNDING_ERROR * (max_abs(path->ray.origin) + flight.free_path), FLT_MAX);
  if (path->depth % BOUNCES_BETWEEN_LEAK_CHECKS != BOUNCES_BETWEEN_LEAK_CHECKS - 1) flight.tmax = flight.padded_path;
  return flight;
}

// Applies the medium along the segment. `hit` is the result of tracing the path's ray up to `flight.tmax`.
INLINE PathSegment advance_path(const SceneData* scene, PathState* path, FreeFlight flight, Hit hit) {
  PathSegment segment = {hit, false};
  path->cone.x += path->cone.y * hit.t;
  if (!is_hit(hit) && flight.tmax == FLT_MAX && !is_unbounded(path->volumes)) {
    path->volumes = 0;
    return segment;
  }
  if (is_scattering(scene, path->volumes)) {
    segment.scatters = flight.padded_path < FLT_MAX && hit.t >= flight.padded_path;
    path->throughput *= free_path_weight(current_medium(scene, path->volumes)->scattering.xyz, path->throughput,
                                         min(hit.t, flight.free_path), segment.scatters);
    if (segment.scatters) segment.hit = no_hit(flight.free_path);
  }
  path->throughput *= absorption_transmittance(scene, path->volumes, segment.hit.t);
  return segment;
}

// A path vertex, on a surface or in a medium.
typedef struct {
  SurfacePoint surface;
  Bsdf bsdf;
  Basis basis;
  float3 wo;
  VolumeStack before, after;
} Vertex;

INLINE Vertex medium_vertex(const SceneData* scene, const PathState* path, float distance) {
  const float3 back = -path->ray.direction;
  const Vertex vertex = {{point_at(path->ray, distance), back, back, 0, NO_INDEX, NO_INDEX},
                         phase_function_bsdf(current_medium(scene, path->volumes)->anisotropy),
                         orthonormal_basis(back),
                         (float3)(0, 0, 1),
                         path->volumes,
                         path->volumes};
  return vertex;
}

INLINE Bsdf interface_bsdf(const SceneData* scene, const Interface* interface, bool is_glass, float cosine) {
  const Lobes lobes = !is_glass ? OPAQUE : interface->is_thin ? THIN_GLASS : GLASS;
  return bsdf_of(&interface->material_point, lobes, eta_of(scene, interface, is_glass), cosine);
}

// Consumes no sample if the outcome is certain.
INLINE bool bernoulli(float probability, Sampler* sampler) {
  return probability >= 1 || (probability > 0 && next_1d(sampler) < probability);
}

// A clearcoat is picked more often than its albedo asks, since its highlights are bright.
#define MIN_CLEARCOAT_PROBABILITY 0.2f

// Picks the clearcoat, the sheen or neither, and weights the path for that choice. A layer replaces the vertex's BSDF.
INLINE void pick_layer(const SceneData* scene, PathState* path, const Interface* interface, Vertex* vertex,
                       Sampler* sampler) {
  if (has_clearcoat(&interface->material_point)) {
    const Basis basis = orthonormal_basis(interface->clearcoat_normal);
    const float3 wo = outgoing(basis, path->ray.direction);
    const Bsdf coat = clearcoat_bsdf(scene, &interface->material_point, wo.z);
    const float probability = max(coat.specular_albedo, MIN_CLEARCOAT_PROBABILITY * coat.specular);
    if (bernoulli(probability, sampler)) {
      path->throughput *= fast_rcp(probability);
      vertex->bsdf = coat;
      vertex->basis = basis;
      vertex->wo = wo;
      return;
    }
    path->throughput *= fast_div(1 - coat.specular_albedo, 1 - probability);
  }
  if (!has_sheen(&interface->material_point)) return;
  const SheenLayer sheen = sheen_layer(scene, &interface->material_point, vertex->wo.z);
  if (!bernoulli(max3(sheen.albedo), sampler)) return;
  path->throughput *= fast_rcp(max3(sheen.albedo));
  vertex->bsdf = sheen.bsdf;
}

INLINE Vertex surface_vertex(const SceneData* scene, PathState* path, const Interface* interface, Sampler* sampler) {
  Vertex vertex = {.surface = interface->surface,
                   .basis = orthonormal_basis(interface->surface.shading_normal),
                   .before = interface->before,
                   .after = interface->after};
  vertex.wo = outgoing(vertex.basis, path->ray.direction);
  const bool is_glass =
      (HAS_GLASS || HAS_TRANSPARENT_SHADOWS) && bernoulli(transmission_weight(&interface->material_point), sampler);
  vertex.bsdf = interface_bsdf(scene, interface, is_glass, vertex.wo.z);
  compensate_energy(&vertex.bsdf, scene->albedos, vertex.wo.z);
  pick_layer(scene, path, interface, &vertex, sampler);
  return vertex;
}

// Stochastic alpha: continues the ray through the surface, and returns whether it did.
INLINE bool pass_if_transparent(PathState* path, const Interface* interface, Sampler* sampler) {
  if (!HAS_TRANSPARENT_SHADOWS || bernoulli(opacity(interface), sampler)) return false;
  path->ray = spawn_ray(&interface->surface, path->ray.direction);
  path->volumes = interface->after;
  return true;
}

// Unrefracted transmission does not count as a bounce, since shadow rays pass too.
INLINE bool is_null_scattering(const Vertex* vertex, BsdfSample scattering) {
  return is_null_interface(&vertex->bsdf) && scattering.direction.z < 0;
}

INLINE void scatter_path(PathState* path, const Vertex* vertex, BsdfSample scattering) {
  float3 direction = normalized(from_local(&vertex->basis, scattering.direction));
  const bool transmits = scattering.direction.z < 0;
  // A shading normal can send a ray to the wrong side of the geometric surface. Mirroring it conserves energy.
  const float d_dot_n = dot3(direction, vertex->surface.normal);
  if (transmits != (d_dot_n < 0)) direction -= 2 * d_dot_n * vertex->surface.normal;
  path->ray = spawn_ray(&vertex->surface, direction);
  path->throughput *= scattering.weight;
  // From here on textures are read unfiltered, as shadow rays read them, so that MIS weighs two estimates of one value.
  if (scattering.pdf > 0) path->cone = 0;
  path->convex_instance = transmits ? NO_INDEX : vertex->surface.convex_instance;
  path->volumes = transmits ? vertex->after : vertex->before;
  if (!is_null_scattering(vertex, scattering)) ++path->depth;
}

#define ROULETTE_WEIGHT 0.4f

// `survival_cap` caps the survival probability, so that a path which nothing attenuates ends too.
INLINE void russian_roulette(PathState* path, float survival_cap, Sampler* sampler) {
  const float survival = min(max3(path->throughput) * (1 / ROULETTE_WEIGHT), survival_cap);
  if (survival == 1) return;
  path->throughput *= next_1d(sampler) < survival ? fast_rcp(survival) : 0;
}
