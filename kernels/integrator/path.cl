// The `path` integrator: unidirectional path tracing with next-event estimation and MIS.
#include "film/aov.cl"
#include "film/camera.cl"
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

// Iterations alternate between the path's ray and the shadow ray, even if there is none, so that work-items in lockstep
// shade together. Both are traced from one call: a GPU is a sixth faster with one inlined copy of the traversal than
// with two.
INLINE float3 integrate(SceneData* scene, const TraceParams* pass, Ray ray, GuideWriter* guide_writer,
                        Sampler* sampler) {
  PathState path = {ray,           (float3)(square(current_ior(scene, pass->volumes))),
                    pass->volumes, 0,
                    NO_INDEX,      pixel_cone(&pass->camera, pass->sample)};
  PreviousVertex from = {.pdf = 0};
  ShadowRay shadow = no_shadow();
  EmitterSample emitter_sample;
  float3 radiance = 0;
  bool for_shadow = false;
  for (uint vertices = 0; shadow.distance > 0 || max3(path.throughput) > 0;) {
    // The last ray only gathers emission. With no emitters, an any-hit query against the environment is enough.
    const bool last = path.depth == pass->bounces, needs_only_sky = last && !HAS_EMITTERS && !HAS_TRANSPARENT_SHADOWS;
    const FreeFlight flight = for_shadow ? no_free_flight() : sample_free_flight(scene, &path, sampler);
    const Ray cast = for_shadow ? shadow.ray : path.ray;
    Hit hit = no_hit(0);
    if (!for_shadow || shadow.distance > 0) {
      const Query query = for_shadow ? shadow_query(&shadow) : needs_only_sky ? ANY_HIT : CLOSEST_HIT;
      scene->geometry.culls_back_faces = !for_shadow && path.depth == 0;
      hit = trace_ray(scene, cast, for_shadow ? shadow.distance : flight.tmax, query,
                      for_shadow ? shadow.skipped : (uint2)(path.convex_instance, NO_INDEX));
    }
    if (for_shadow) {
      if (shadow.distance > 0) radiance += shadow_ray_radiance(scene, &shadow, emitter_sample, hit);
      for_shadow = HAS_TRANSPARENT_SHADOWS && shadow.distance > 0;
      if (!for_shadow) shadow = no_shadow();
      continue;
    }

    const PathSegment segment = advance_path(scene, &path, flight, hit);
    if (needs_only_sky && !escapes(segment)) path.throughput = 0;
    if (needs_only_sky || escapes(segment)) break;
    Vertex vertex;
    if (HAS_SCATTERING && segment.scatters) {
      write_medium_guides(guide_writer);
      vertex = medium_vertex(scene, &path, segment.hit.t);
    } else {
      Interface interface;
      load_interface(scene, cast, segment.hit, path.volumes, path.cone.x, PHYSICAL_MAPS, &interface);
      const float3 emitted = emitted_radiance(scene, &path, &from, &interface);
      if (max3(emitted) > 0) radiance += emitted;
      write_surface_guides(guide_writer, &interface, &pass->camera, emitted);
      if (last && !HAS_TRANSPARENT_SHADOWS) {
        path.throughput = 0;
        break;
      }
      if (pass_if_transparent(&path, &interface, sampler)) continue;
      vertex = surface_vertex(scene, &path, &interface, sampler);
    }
    const VertexSamples samples = vertex_samples(vertices++, pass, sampler);
    shadow = scatter(scene, &path, &vertex, HAS_TRANSPARENT_SHADOWS && last, samples, &from, &emitter_sample, sampler);
    for_shadow = true;
  }
  // Outside the loop, so that work-items in lockstep look up the environment together.
  const float3 sky = max3(path.throughput) > 0 ? path.throughput * escaped_radiance(scene, &from, path.ray.direction,
                                                                                    pass->simple_light_count)
                                               : 0;
  write_sky_guides(guide_writer, sky);
  return radiance + sky;
}
