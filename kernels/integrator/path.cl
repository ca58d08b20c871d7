// The `path` integrator: unidirectional path tracing with next-event estimation and MIS.
//
// A path is one `CameraPath`, and each stage is a function of it: `start_path`, `shade_hit` and `finish_path`, with
// the traversal and `shadow_ray_radiance` between them. `follow_path` calls them in a loop, and wavefront.cl from
// separate kernels.
#include "integrator/pixel_sample.cl"
#include "lights/direct.cl"

enum { ROULETTE_MIN_DEPTH = 2, FULL_SURVIVAL_DEPTH = 8, FULL_SURVIVAL_DEPTH_IN_MEDIUM = 1024 };
#define MAX_SURVIVAL 0.95f

// The cap on the survival probability. Paths scatter hundreds of times in a dense medium, where an early cap would
// leave fireflies.
INLINE float max_survival(const PathState* path, bool was_in_medium) {
  if (!HAS_SCATTERING || !was_in_medium) return path->depth < FULL_SURVIVAL_DEPTH ? 1 : MAX_SURVIVAL;
  return path->depth < FULL_SURVIVAL_DEPTH_IN_MEDIUM ? 1 : 0.998f;
}

// The sample dimensions that one path vertex consumes.
typedef struct {
  float light_pick, lobe_pick;
  float2 on_light, direction;
} VertexSamples;

INLINE VertexSamples vertex_samples(uint vertex, const TraceParams* pass, Sampler* sampler) {
  const uint4 point = vertex == 0 ? pass->sobol_vertex0 : vertex == 1 ? pass->sobol_vertex1 : pass->sobol_vertex2;
  const float2 picks = next_2d(sampler), on_light = sample_2d(sampler, vertex < 3, point.xy);
  const VertexSamples samples = {picks.x, picks.y, on_light, sample_2d(sampler, vertex < 3, point.zw)};
  return samples;
}

// Samples a light and the BSDF, and returns the shadow ray. At the `last` vertex only null scattering continues the
// path.
INLINE ShadowRay scatter(const SceneData* scene, PathState* path, const Vertex* vertex, bool last,
                         VertexSamples samples, PreviousVertex* from, EmitterSample* emitter_sample, Sampler* sampler) {
  ShadowRay shadow = no_shadow();
  if (!last) shadow = sample_direct_light(scene, vertex, samples.light_pick, samples.on_light, emitter_sample);
  if (shadow.distance > 0) shadow.radiance *= path->throughput;

  const BsdfSample scattering = sample_bsdf(&vertex->bsdf, vertex->wo, samples.direction, samples.lobe_pick);
  scatter_path(path, vertex, scattering);
  if (is_null_scattering(vertex, scattering)) return shadow;
  if (last) path->throughput = 0;
  from->receiver = receiver_at(vertex);
  from->pdf = scattering.pdf;
  if (scattering.pdf > 0) from->left_medium = is_scattering(scene, path->volumes);
  if (path->depth > ROULETTE_MIN_DEPTH) {
    russian_roulette(
        path, max_survival(path, is_scattering(scene, vertex->before) || is_scattering(scene, vertex->after)), sampler);
  }
  return shadow;
}

INLINE float3 emitted_radiance(const SceneData* scene, const PathState* path, const PreviousVertex* from,
                               const Interface* interface) {
  const float3 emitted = emission_of(&interface->material_point);
  if (!(max3(emitted) > 0)) return emitted;
  return emitted * (path->throughput * radiance_scale(scene, interface->before) *
                    emitter_mis_weight(scene, from, path->ray.direction, interface->hit));
}

// All that a path carries from one vertex to the next.
typedef struct {
  PathState walk;
  PreviousVertex from;
  float3 radiance;
  uint vertices;
} CameraPath;

INLINE CameraPath start_path(const SceneData* scene, const TraceParams* pass, Ray ray) {
  const CameraPath path = {camera_walk(scene, pass, ray), {.pdf = 0}, (float3)(0), 0};
  return path;
}

// The last ray only gathers emission. With no emitters, an any-hit query against the environment is enough.
INLINE Query path_query(const TraceParams* pass, uint depth) {
  return depth == pass->bounces && !HAS_EMITTERS && !HAS_TRANSPARENT_SHADOWS ? ANY_HIT : CLOSEST_HIT;
}

// A path that has ended keeps its throughput only if it has escaped. One that has scattered may have lost it too.
typedef enum { PATH_ENDED, PATH_PASSED, PATH_SCATTERED } PathEvent;

// Takes the path to the end of its ray, adds the emission there, and samples a shadow ray and the next ray.
INLINE PathEvent shade_hit(const SceneData* scene, const TraceParams* pass, CameraPath* path, FreeFlight flight,
                           Hit hit, GuideWriter* guide_writer, Sampler* sampler, ShadowRay* shadow,
                           EmitterSample* emitter_sample) {
  PathState* walk = &path->walk;
  const bool last = walk->depth == pass->bounces, needs_only_sky = path_query(pass, walk->depth) == ANY_HIT;
  const PathSegment segment = advance_path(scene, walk, flight, hit);
  if (needs_only_sky && !escapes(segment)) walk->throughput = 0;
  if (needs_only_sky || escapes(segment)) return PATH_ENDED;
  Vertex vertex;
  if (HAS_SCATTERING && segment.scatters) {
    write_medium_guides(guide_writer);
    vertex = medium_vertex(scene, walk, segment.hit.t);
  } else {
    Interface interface;
    load_interface(scene, walk->ray, segment.hit, walk->volumes, walk->cone.x, PHYSICAL_MAPS, &interface);
    const float3 emitted = emitted_radiance(scene, walk, &path->from, &interface);
    if (max3(emitted) > 0) path->radiance += emitted;
    write_surface_guides(guide_writer, &interface, &pass->camera, emitted);
    if (last && !HAS_TRANSPARENT_SHADOWS) {
      walk->throughput = 0;
      return PATH_ENDED;
    }
    if (pass_if_transparent(walk, &interface, sampler)) return PATH_PASSED;
    vertex = surface_vertex(scene, walk, &interface, sampler);
  }
  const VertexSamples samples = vertex_samples(path->vertices++, pass, sampler);
  *shadow =
      scatter(scene, walk, &vertex, HAS_TRANSPARENT_SHADOWS && last, samples, &path->from, emitter_sample, sampler);
  return PATH_SCATTERED;
}

// Adds the environment to a path that has escaped.
INLINE void finish_path(const SceneData* scene, const TraceParams* pass, CameraPath* path, GuideWriter* guide_writer) {
  const PathState* walk = &path->walk;
  const float3 sky =
      max3(walk->throughput) > 0
          ? walk->throughput * escaped_radiance(scene, &path->from, walk->ray.direction, pass->simple_light_count)
          : 0;
  write_sky_guides(guide_writer, sky);
  path->radiance += sky;
}

// Iterations alternate between the path's ray and the shadow ray, even if there is none, so that work-items in lockstep
// shade together. Both are traced from one call: a GPU is a sixth faster with one inlined copy of the traversal than
// with two.
INLINE void follow_path(SceneData* scene, const TraceParams* pass, CameraPath* path, GuideWriter* guide_writer,
                        Sampler* sampler) {
  PathState* walk = &path->walk;
  ShadowRay shadow = no_shadow();
  EmitterSample emitter_sample;
  bool for_shadow = false;
  while (shadow.distance > 0 || max3(walk->throughput) > 0) {
    const FreeFlight flight = for_shadow ? no_free_flight() : sample_free_flight(scene, walk, sampler);
    const Ray cast = for_shadow ? shadow.ray : walk->ray;
    Hit hit = no_hit(0);
    if (!for_shadow || shadow.distance > 0) {
      const Query query = for_shadow ? shadow_query(&shadow) : path_query(pass, walk->depth);
      scene->geometry.culls_back_faces = !for_shadow && walk->depth == 0;
      hit = trace_ray(scene, cast, for_shadow ? shadow.distance : flight.tmax, query,
                      for_shadow ? shadow.skipped : (uint2)(walk->convex_instance, NO_INDEX));
    }
    if (for_shadow) {
      if (shadow.distance > 0) path->radiance += shadow_ray_radiance(scene, &shadow, emitter_sample, hit);
      for_shadow = HAS_TRANSPARENT_SHADOWS && shadow.distance > 0;
      if (!for_shadow) shadow = no_shadow();
      continue;
    }
    const PathEvent event = shade_hit(scene, pass, path, flight, hit, guide_writer, sampler, &shadow, &emitter_sample);
    if (event == PATH_ENDED) break;
    for_shadow = event == PATH_SCATTERED;
  }
  // Outside the loop, so that work-items in lockstep look up the environment together.
  finish_path(scene, pass, path, guide_writer);
}

LARGE float3 integrate(SceneData* scene, const TraceParams* pass, Ray ray, GuideWriter* guide_writer,
                       Sampler* sampler) {
  CameraPath path = start_path(scene, pass, ray);
  follow_path(scene, pass, &path, guide_writer, sampler);
  return path.radiance;
}
