// One step of a random walk: a flight to the next surface or particle, and a turn there. Paths from the camera and
// photons both walk this way.
//
// Radiance grows with the square of the index of refraction. Steps leave that out, so a photon keeps its weight and
// the roulette is fair; `path` applies it where it finds light.
#include "shading/boundary.cl"
#include "shading/bsdf.cl"
#include "shading/medium.cl"

typedef struct {
  Ray ray;
  float3 throughput;  // Zero once the walk has ended.
  VolumeStack volumes;
  uint depth;
  uint convex_instance;  // A convex instance that the ray has just bounced off, and so cannot hit; or NO_INDEX.
} PathState;

typedef struct {
  Hit hit;  // Its t is the length of the flight, however that ended.
  bool scatters;
} PathSegment;

// A walk can leave a mesh through a hole. So often it looks whether there still is a surface ahead.
enum { BOUNCES_BETWEEN_LEAK_CHECKS = 32 };

INLINE bool escapes(PathSegment segment) { return !segment.scatters && !is_hit(segment.hit); }

// How far a walk would get if it met no surface, and how far to look for one.
typedef struct {
  float free_path, reach, limit;
} FreeFlight;

INLINE FreeFlight no_free_flight(void) {
  FreeFlight range;
  range.free_path = range.reach = range.limit = FLT_MAX;
  return range;
}

INLINE FreeFlight sample_free_flight(const SceneData* scene, const PathState* path, Sampler* sampler) {
  FreeFlight range = no_free_flight();
  if (!is_scattering(scene, path->volumes)) return range;
  range.free_path = sample_free_path(channels_of(current_medium(scene, path->volumes)->scattering), path->throughput,
                                     next_2d(sampler));
  // A particle that lay within rounding of the surface might be taken for one outside it.
  range.reach = min(range.free_path + 4 * ROUNDING_ERROR * (max_abs(path->ray.origin) + range.free_path), FLT_MAX);
  if (path->depth % BOUNCES_BETWEEN_LEAK_CHECKS != BOUNCES_BETWEEN_LEAK_CHECKS - 1) range.limit = range.reach;
  return range;
}

// `hit` is what the walk's ray has found within the limit.
INLINE PathSegment advance_path(const SceneData* scene, PathState* path, FreeFlight range, Hit hit) {
  PathSegment segment = {hit, false};
  if (!is_hit(hit) && range.limit == FLT_MAX && !is_unbounded(path->volumes)) {
    path->volumes = 0;
    return segment;
  }
  if (is_scattering(scene, path->volumes)) {
    segment.scatters = range.reach < FLT_MAX && hit.t >= range.reach;
    path->throughput *= free_path_weight(current_medium(scene, path->volumes)->scattering.xyz, path->throughput,
                                         min(hit.t, range.free_path), segment.scatters);
    if (segment.scatters) segment.hit = no_hit(range.free_path);
  }
  path->throughput *= absorption_transmittance(scene, path->volumes, segment.hit.t);
  return segment;
}

// Where a walk turns.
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
  return bsdf_of(interface->shader, lobes, eta_of(scene, interface, is_glass), cosine);
}

// Decides by chance, and spends no number on a certainty.
INLINE bool bernoulli(float probability, Sampler* sampler) {
  return probability >= 1 || (probability > 0 && next_1d(sampler) < probability);
}

INLINE Vertex surface_vertex(const SceneData* scene, const PathState* path, const Interface* interface,
                             Sampler* sampler) {
  Vertex vertex = {.surface = interface->surface,
                   .basis = orthonormal_basis(interface->surface.shading_normal),
                   .before = interface->before,
                   .after = interface->after};
  vertex.wo = outgoing(vertex.basis, path->ray.direction);
  const bool is_glass =
      (HAS_GLASS || HAS_TRANSPARENT_SHADOWS) && bernoulli(transmission_weight(interface->shader), sampler);
  vertex.bsdf = interface_bsdf(scene, interface, is_glass, vertex.wo.z);
  compensate_energy(&vertex.bsdf, scene->albedos, vertex.wo.z);
  return vertex;
}

// Takes the walk through a surface that does not stop it, and returns whether it did.
INLINE bool pass_if_transparent(PathState* path, const Interface* interface, Sampler* sampler) {
  if (!HAS_TRANSPARENT_SHADOWS || bernoulli(opacity(interface), sampler)) return false;
  path->ray = spawn_ray(&interface->surface, path->ray.direction);
  path->volumes = interface->after;
  return true;
}

// Going straight through clear glass is no turn: shadow rays do it too.
INLINE bool is_null_scattering(const Vertex* vertex, BsdfSample scattering) {
  return is_null_interface(&vertex->bsdf) && scattering.direction.z < 0;
}

INLINE void scatter_path(PathState* path, const Vertex* vertex, BsdfSample scattering) {
  float3 direction = normalized(from_local(&vertex->basis, scattering.direction));
  const bool transmits = scattering.direction.z < 0;
  // A shading normal can send a ray to the wrong side of the true surface. Its mirror image keeps the energy.
  const float d_dot_n = dot3(direction, vertex->surface.normal);
  if (transmits != (d_dot_n < 0)) direction -= 2 * d_dot_n * vertex->surface.normal;
  path->ray = spawn_ray(&vertex->surface, direction);
  path->throughput *= scattering.weight;
  path->convex_instance = transmits ? NO_INDEX : vertex->surface.convex;
  path->volumes = transmits ? vertex->after : vertex->before;
  if (!is_null_scattering(vertex, scattering)) ++path->depth;
}

#define ROULETTE_WEIGHT 0.4f

// Ends a faint walk by chance, or makes it that bright again. `most` is below 1 to end one that nothing dims.
INLINE void russian_roulette(PathState* path, float most, Sampler* sampler) {
  const float survival = min(max3(path->throughput) * (1 / ROULETTE_WEIGHT), most);
  if (survival == 1) return;
  path->throughput *= next_1d(sampler) < survival ? fast_rcp(survival) : 0;
}
