// Next-event estimation: each vertex samples one light, and is combined with BSDF sampling by multiple importance
// sampling (MIS).
#include "lights/envmap.cl"
#include "lights/light.cl"
#include "lights/light_tree.cl"
#include "lights/shadow.cl"

// The power heuristic, for the strategy with the first pdf.
INLINE float mis_weight(float pdf, float other_pdf) { return fast_rcp(1 + square(fast_div(other_pdf, pdf))); }

// The probabilities of sampling a distant light, a local light and the environment; zeros if none reaches the receiver.
INLINE float3 light_type_probabilities(const SceneData* scene, Receiver receiver) {
  const float3 importances =
      (float3)(light_importance(scene->light_nodes + DISTANT_LIGHT_TREE, receiver, true),
               light_importance(scene->light_nodes + LOCAL_LIGHT_TREE, receiver, false),
               HAS_ENVMAP_SAMPLING ? light_importance(&scene->environment->importance, receiver, true) : 0);
  return importances * fast_rcp(max(importances.x + importances.y + importances.z, FLT_MIN));
}

typedef struct {
  // Its irradiance is the radiance over the pdf. For an emitter that is not analytic, that lacks the emission and the
  // distance is FLT_MAX: the shadow ray finds both.
  LightIncidence incidence;
  float pdf;  // INFINITY for a delta light; zero for no light.
  uint emitter;
  EmitterSample emitter_sample;
  bool is_point_or_sun;  // A point or a sun.
} LightSample;

INLINE LightSample sample_light(const SceneData* scene, Receiver receiver, float pick, float2 u) {
  LightSample sample = {{(float3)(0), FLT_MAX, (float3)(0)}, 0, NO_INDEX};
  const float3 probabilities = light_type_probabilities(scene, receiver);
  if (max3(probabilities) == 0) return sample;
  if (HAS_ENVMAP_SAMPLING && choose_and_remap(probabilities.z, &pick)) {
    sample.incidence.direction = sample_environment(scene, u);
    sample.pdf = probabilities.z * environment_pdf(scene, sample.incidence.direction);
    sample.incidence.irradiance = environment_radiance(scene, sample.incidence.direction) * fast_rcp(sample.pdf);
    return sample;
  }

  const bool is_sun =
      choose_and_remap(fast_div(probabilities.x, probabilities.x + probabilities.y), &pick) || probabilities.y == 0;
  const SampledLight picked =
      sample_light_tree(scene->light_nodes, is_sun ? DISTANT_LIGHT_TREE : LOCAL_LIGHT_TREE, receiver, pick);
  const global Light* light = scene->lights + picked.light;
  const float probability = picked.probability * (is_sun ? probabilities.x : probabilities.y);
  if (is_emitter(light)) {
    sample.emitter_sample = sample_emitter(&scene->geometry, light, receiver.position, u);
    sample.pdf = probability * sample.emitter_sample.pdf;
    sample.incidence.direction = sample.emitter_sample.direction;
    sample.incidence.irradiance = fast_rcp(sample.pdf) * (light->is_analytic ? light->color.xyz : 1);
    sample.emitter = light->instance;
    if (light->is_analytic)
      sample.incidence.distance = sample.emitter_sample.distance -
                                  4 * ROUNDING_ERROR * (max_abs(receiver.position) + sample.emitter_sample.distance);
    return sample;
  }
  sample.is_point_or_sun = true;
  sample.incidence = delta_light_incidence(light, receiver.position);
  sample.pdf = INFINITY;
  if (HAS_SUN_DISCS && is_sun && light->extent.x > 0) {
    sample.incidence.direction = sample_cone(light->position.xyz, light->extent.x, u);
    sample.incidence.irradiance *= fast_div(2, 2 - light->extent.x);
    sample.pdf = probability * cone_pdf(light->extent.x);
  }
  sample.incidence.irradiance *= fast_rcp(probability);
  return sample;
}

// What MIS needs of the previous path vertex.
typedef struct {
  Receiver receiver;
  float pdf;         // Of the BSDF sample; zero for a delta lobe.
  bool left_medium;  // The ray has left a scattering medium. Shadow rays have then counted suns in full.
} PreviousVertex;

INLINE Receiver receiver_at(const Vertex* vertex) {
  const Receiver receiver = {spawn_ray(&vertex->surface, vertex->surface.normal).origin,
                             is_opaque(&vertex->bsdf) ? vertex->basis.z : 0};
  return receiver;
}

INLINE bool has_non_delta_lobe(const Bsdf* bsdf) { return !is_specular(bsdf) || max3(diffuse_albedo(bsdf)) > 0; }

// Samples one light, and returns its shadow ray with the unoccluded, MIS-weighted contribution.
INLINE ShadowRay sample_direct_light(const SceneData* scene, const Vertex* vertex, float pick, float2 u,
                                     EmitterSample* emitter_sample) {
  ShadowRay shadow = no_shadow();
  if (!has_non_delta_lobe(&vertex->bsdf)) return shadow;
  const LightSample sample = sample_light(scene, receiver_at(vertex), pick, u);
  const float3 wi = to_local(vertex->basis, sample.incidence.direction);
  const bool transmits = wi.z < 0;
  if (!(sample.pdf > 0) || transmits != (dot3(sample.incidence.direction, vertex->surface.normal) < 0)) return shadow;

  const BsdfEval eval = evaluate_bsdf(&vertex->bsdf, vertex->wo, wi);
  shadow.ray = spawn_ray(&vertex->surface, sample.incidence.direction);
  shadow.volumes = transmits ? vertex->after : vertex->before;
  const bool has_known_distance = sample.incidence.distance < FLT_MAX;
  shadow.emitter = has_known_distance ? NO_INDEX : sample.emitter;
  shadow.skipped =
      (uint2)(transmits ? NO_INDEX : vertex->surface.convex_instance, has_known_distance ? sample.emitter : NO_INDEX);
  shadow.leaves_medium = sample.is_point_or_sun && is_scattering(scene, shadow.volumes);
  shadow.radiance = eval.value * sample.incidence.irradiance;
  if (!shadow.leaves_medium) shadow.radiance *= mis_weight(sample.pdf, eval.pdf);
  if (sample.is_point_or_sun || sample.emitter != NO_INDEX) shadow.radiance *= radiance_scale(scene, shadow.volumes);
  if (max3(shadow.radiance) > 0) shadow.distance = sample.incidence.distance;
  *emitter_sample = sample.emitter_sample;
  return shadow;
}

// A shadow ray's contribution, given its hit. The ray continues only through a transparent surface. An area light's
// emission is known only once the ray has hit it.
INLINE float3 shadow_ray_radiance(const SceneData* scene, ShadowRay* shadow, EmitterSample emitter_sample, Hit hit) {
  const bool from_emitter = HAS_EMITTERS && shadow->emitter != NO_INDEX;
  attenuate_by_medium(scene, shadow, hit);
  if (!HAS_TRANSPARENT_SHADOWS || !is_hit(hit)) shadow->distance = 0;
  if (!is_hit(hit)) return from_emitter ? 0 : shadow->radiance;

  Interface interface;
  interface.hit = hit;
  if (HAS_TRANSPARENT_SHADOWS) load_interface(scene, shadow->ray, hit, shadow->volumes, 0, PHYSICAL_MAPS, &interface);
  float3 emitted = 0;
  if (from_emitter && interface.hit.instance == shadow->emitter &&
      leaf_of(interface.hit) - emitter_sample.first_leaf < emitter_sample.leaf_count) {
    if (!HAS_TRANSPARENT_SHADOWS)
      load_material(scene, shadow->ray, hit, 0, 1 << MAP_EMISSION, &interface.material_point);
    emitted = shadow->radiance * emission_of(&interface.material_point);
  }
  if (HAS_TRANSPARENT_SHADOWS) pass_transparent_surface(scene, shadow, &interface);
  return emitted;
}

// The MIS weight of a BSDF sample that has hit an emitter.
INLINE float emitter_mis_weight(const SceneData* scene, const PreviousVertex* from, float3 direction, Hit hit) {
  const uint index = from->pdf > 0 ? light_of(scene, hit) : NO_INDEX;
  if (index == NO_INDEX) return 1;
  const global Light* light = scene->lights + index;
  const Ray ray = {from->receiver.position, direction};
  return mis_weight(from->pdf,
                    light_type_probabilities(scene, from->receiver).y *
                        light_tree_pmf(scene->light_nodes, LOCAL_LIGHT_TREE, from->receiver, light->leaf_index) *
                        emitter_pdf(&scene->geometry, light, hit.triangle, ray));
}

// The MIS-weighted radiance of the environment and of sun discs, which are the first lights.
INLINE float3 escaped_radiance(const SceneData* scene, const PreviousVertex* from, float3 direction,
                               uint simple_light_count) {
  float3 radiance = environment_radiance(scene, direction);
  if (HAS_ENVMAP_SAMPLING && from->pdf > 0) {
    radiance *=
        mis_weight(from->pdf, light_type_probabilities(scene, from->receiver).z * environment_pdf(scene, direction));
  }
  if (!HAS_SUN_DISCS || (HAS_SCATTERING && from->left_medium)) return radiance;
  for (uint i = 0; i < simple_light_count && scene->lights[i].kind == LIGHT_SUN && scene->lights[i].extent.x > 0; ++i) {
    const global Light* sun = scene->lights + i;
    if (!is_in_disc(sun, direction) || sun->leaf_index == NO_INDEX) continue;
    const float probability = light_type_probabilities(scene, from->receiver).x *
                              light_tree_pmf(scene->light_nodes, DISTANT_LIGHT_TREE, from->receiver, sun->leaf_index);
    radiance += sun_radiance(sun) * (from->pdf > 0 ? mis_weight(from->pdf, probability * cone_pdf(sun->extent.x)) : 1);
  }
  return radiance;
}
