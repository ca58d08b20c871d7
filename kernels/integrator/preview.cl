// The `preview` integrator: Whitted-style ray tracing with no random numbers, so one pass is a finished picture.
#include "integrator/pixel_sample.cl"
#include "lights/envmap.cl"
#include "lights/light.cl"
#include "lights/shadow.cl"

enum { MAX_PREVIEW_BOUNCES = 8 };
#define MIN_THROUGHPUT 0.03f        // A ray is traced if its throughput exceeds this times its depth.
#define MIN_SHADOWED_WEIGHT 0.008f  // A light that contributes less gets no shadow ray.
#define MIN_HIGHLIGHT_ALPHA 0.02f   // The least GGX alpha for direct light, so that mirrors show highlights.
#define MAX_MIRROR_ROUGHNESS 0.45f  // At this roughness a reflection has faded into the environment's irradiance.

// A surface point whose shadow rays are being traced, one light at a time.
typedef struct {
  float3 origin, normal, wo, throughput;
  float3 clearcoat_normal;
  uint material;
  TextureValues textures;
  VolumeStack volumes;
  uint convex_instance;
  bool is_glass;
  uint next_light;
} ShadingPoint;

INLINE bool should_trace(const PathState* branch, uint max_bounces) {
  return max3(branch->throughput) > MIN_THROUGHPUT * branch->depth && branch->depth < max_bounces;
}

// Shades optically thick scattering glass as diffuse, with the albedo of a semi-infinite medium (van de Hulst's fit).
// Returns whether the surface is still glass.
INLINE bool approximate_subsurface(const SceneData* scene, Interface* interface) {
  if (transmission_weight(&interface->material_point) <= 0.5f) return false;
  if (interface->is_thin || interface->after.x <= interface->before.x || !is_scattering(scene, interface->after))
    return true;
  const global Material* medium = current_medium(scene, interface->after);
  const float3 scattering = medium->scattering.xyz * (1 - medium->anisotropy), absorption = medium->absorption.xyz;
  if (luminance(scattering) * scene->instance_shading[interface->hit.instance].thickness < 1) return true;
  const float3 s = approx_sqrt(approx_divide(absorption, absorption + scattering + FLT_MIN));
  interface->material_point.textures.color *= approx_divide((1 - s) * (1 - 0.139f * s), 1 + 1.17f * s);
  return false;
}

INLINE void set_shading_point(const SceneData* scene, const Interface* interface, bool is_glass,
                              const PathState* branch, ShadingPoint* point) {
  const SurfacePoint* surface = &interface->surface;
  const bool leaves_glass = is_glass && interface->after.x < interface->before.x;
  point->origin = spawn_ray(surface, surface->normal).origin;
  point->normal = surface->shading_normal;
  point->wo = outgoing(orthonormal_basis(surface->shading_normal), branch->ray.direction);
  point->throughput = branch->throughput * opacity(interface) * radiance_scale(scene, interface->before);
  point->clearcoat_normal = interface->clearcoat_normal;
  point->material = surface->material;
  point->textures = interface->material_point.textures;
  point->volumes = HAS_TRANSPARENT_SHADOWS ? interface->before : 0;
  point->convex_instance = surface->convex_instance;
  point->is_glass = is_glass;
  point->next_light = leaves_glass || opacity(interface) == 0 ? NO_INDEX : 0;
}

// Puts the sheen and the clearcoat over `value`, which is the rest of the BSDF times the cosine.
INLINE float3 under_layers(const SceneData* scene, const ShadingPoint* point, const MaterialPoint* material_point,
                           Basis basis, float3 to_light, float3 value) {
  if (has_sheen(material_point)) {
    const SheenLayer sheen = sheen_layer(scene, material_point, point->wo.z);
    value = value * (1 - max3(sheen.albedo)) + evaluate_bsdf(&sheen.bsdf, point->wo, to_local(basis, to_light)).value;
  }
  if (!has_clearcoat(material_point)) return value;
  const Basis coat_basis = orthonormal_basis(point->clearcoat_normal);
  const float3 wo = outgoing(coat_basis, -from_local(&basis, point->wo));
  Bsdf coat = clearcoat_bsdf(scene, material_point, wo.z);
  coat.alpha = max(coat.alpha, MIN_HIGHLIGHT_ALPHA);
  return value * (1 - coat.specular_albedo) + evaluate_bsdf(&coat, wo, to_local(coat_basis, to_light)).value;
}

// The shadow ray of the next light that contributes enough. An area light is treated as a point at its center.
INLINE ShadowRay next_shadow(const SceneData* scene, ShadingPoint* point, uint simple_light_count, float3* radiance) {
  ShadowRay shadow = {{point->origin, point->normal},
                      0,
                      (float3)(0),
                      point->volumes,
                      NO_INDEX,
                      (uint2)(point->convex_instance, NO_INDEX),
                      false};
  MaterialPoint material_point;
  material_point.material = scene->materials + point->material;
  material_point.textures = point->textures;
  Bsdf bsdf = bsdf_of(&material_point, OPAQUE, material_point.material->ior, point->wo.z);
  bsdf.alpha = max(bsdf.alpha, MIN_HIGHLIGHT_ALPHA);
  if (point->is_glass) bsdf.specular_albedo = 1;
  const Basis basis = orthonormal_basis(point->normal);
  while (shadow.distance == 0 && point->next_light < simple_light_count) {
    const global Light* light = scene->lights + point->next_light++;
    const LightIncidence incidence = is_emitter(light) ? box_light_incidence(&scene->geometry, light, point->origin)
                                                       : delta_light_incidence(light, point->origin);
    const float3 value = evaluate_bsdf(&bsdf, point->wo, to_local(basis, incidence.direction)).value;
    const float3 fraction =
        point->throughput * under_layers(scene, point, &material_point, basis, incidence.direction, value);
    shadow.ray.direction = incidence.direction;
    shadow.radiance = fraction * incidence.irradiance;
    shadow.emitter = is_emitter(light) ? light->instance : NO_INDEX;
    if (max3(fraction) > MIN_SHADOWED_WEIGHT) {
      shadow.distance = incidence.distance;
    } else {
      *radiance += shadow.radiance;
    }
  }
  return shadow;
}

// What a surface reflects of its surroundings: the environment's light, and a share of one mirror ray.
typedef struct {
  float3 ambient;
  float3 mirror_weight, mirrored;
  float uncovered;  // The share of light that gets through the sheen and the clearcoat.
} Reflection;

INLINE float gloss_of(float roughness) { return 1 - smoothstep(0.0f, MAX_MIRROR_ROUGHNESS, roughness); }

INLINE void cover(Reflection* reflection, float albedo) {
  reflection->ambient *= 1 - albedo;
  reflection->mirror_weight *= 1 - albedo;
  reflection->uncovered *= 1 - albedo;
}

// The mirror ray follows the clearcoat's normal if that reflects more than the rest.
INLINE void add_layers(const SceneData* scene, const Interface* interface, float3 view, float cos_theta,
                       Reflection* reflection) {
  const MaterialPoint* material_point = &interface->material_point;
  if (has_sheen(material_point)) {
    const float3 albedo = sheen_layer(scene, material_point, cos_theta).albedo;
    cover(reflection, max3(albedo));
    reflection->ambient += albedo * environment_irradiance(scene->environment, interface->surface.shading_normal);
  }
  if (!has_clearcoat(material_point)) return;
  const float3 mirrored = reflect(view, interface->clearcoat_normal);
  const float cosine = clamp(dot3(view, interface->clearcoat_normal), 1e-6f, 1.0f);
  const float albedo = clearcoat_bsdf(scene, material_point, cosine).specular_albedo;
  const float gloss = gloss_of(clearcoat_roughness_of(material_point));
  cover(reflection, albedo);
  reflection->ambient += albedo * (1 - gloss) * environment_irradiance(scene->environment, mirrored);
  if (albedo * gloss > max3(reflection->mirror_weight)) reflection->mirrored = mirrored;
  reflection->mirror_weight += albedo * gloss;
}

// Returns emission and environment lighting, and continues the branch. Where glass splits the ray, the weaker one goes
// to `fork` if that is free; any ray that is not traced samples the environment directly.
INLINE float3 shade(const SceneData* scene, const Interface* interface, bool is_glass, PathState* branch,
                    PathState* fork, uint max_bounces) {
  const SurfacePoint* surface = &interface->surface;
  const float3 normal = surface->shading_normal, view = -branch->ray.direction, throughput = branch->throughput;
  const float cos_theta = clamp(dot3(view, normal), 1e-6f, 1.0f), roughness = roughness_of(&interface->material_point);
  const float coverage = opacity(interface);
  const Bsdf bsdf = interface_bsdf(scene, interface, is_glass, cos_theta);

  const float dielectric = is_glass ? fresnel_dielectric(&bsdf, cos_theta) : bsdf.specular_albedo;
  const float3 reflectance = microfacet_fresnel(&bsdf, lerp(cos_theta, 1.0f, roughness), dielectric);
  const float gloss = is_glass ? 1 : gloss_of(roughness);
  Reflection reflection = {(float3)(0), reflectance * gloss, reflect(view, normal), 1};
  if (gloss < 1 || max3(diffuse_albedo(&bsdf)) > 0) {
    reflection.ambient = diffuse_albedo(&bsdf) * environment_irradiance(scene->environment, normal) +
                         reflectance * (1 - gloss) * environment_irradiance(scene->environment, reflection.mirrored);
  }
  add_layers(scene, interface, view, cos_theta, &reflection);
  const float3 radiance =
      throughput * (emission_of(&interface->material_point) * radiance_scale(scene, interface->before) +
                    coverage * occlusion_of(&interface->material_point) * reflection.ambient);

  if (coverage > 0) ++branch->depth;
  PathState weaker = {spawn_ray(surface, reflection.mirrored),
                      throughput * coverage * reflection.mirror_weight,
                      interface->before,
                      branch->depth,
                      surface->convex_instance,
                      branch->cone};
  const float3 passed = is_glass ? bsdf.color * ((1 - dielectric) * reflection.uncovered) : 0;
  if (coverage == 1 && (!is_glass || dielectric == 1)) {
    *branch = weaker;
    return radiance;
  }
  const bool refracts = coverage == 1 && !is_thin_glass(&bsdf);
  branch->ray = spawn_ray(surface, refracts ? normalized(refract(view, normal, bsdf.eta)) : -view);
  branch->throughput *= lerp((float3)(1), passed, coverage);
  branch->volumes = interface->after;
  branch->convex_instance = NO_INDEX;
  if (max3(weaker.throughput) > max3(branch->throughput)) {
    const PathState stronger = weaker;
    weaker = *branch;
    *branch = stronger;
  }
  if (should_trace(fork, max_bounces) || !should_trace(&weaker, max_bounces)) {
    return radiance + weaker.throughput * environment_radiance(scene, weaker.ray.direction);
  }
  *fork = weaker;
  return radiance;
}

// Each iteration traces one ray of either kind, so work-items in lockstep do not diverge by kind.
LARGE float3 integrate(SceneData* scene, const TraceParams* pass, Ray ray, GuideWriter* unused_guides,
                       Sampler* unused_sampler) {
  const uint max_bounces = min(pass->bounces, (uint)MAX_PREVIEW_BOUNCES);
  PathState branch = camera_walk(scene, pass, ray), fork = {.throughput = 0};
  ShadingPoint point;
  point.next_light = NO_INDEX;
  ShadowRay shadow = no_shadow();
  float3 radiance = 0;
  for (;;) {
    if (!HAS_TRANSPARENT_SHADOWS || shadow.distance <= 0) {
      shadow = point.next_light < pass->simple_light_count
                   ? next_shadow(scene, &point, pass->simple_light_count, &radiance)
                   : no_shadow();
    }
    const bool for_shadow = shadow.distance > 0;
    if (!for_shadow && !should_trace(&branch, max_bounces)) {
      if (max3(branch.throughput) > 0)
        radiance += branch.throughput * environment_radiance(scene, branch.ray.direction);
      if (!should_trace(&fork, max_bounces)) return radiance;
      branch = fork;
      fork.throughput = 0;
    }

    const Ray cast = for_shadow ? shadow.ray : branch.ray;
    scene->geometry.culls_back_faces = !for_shadow && branch.depth == 0;
    const Hit hit =
        trace_ray(scene, cast, for_shadow ? shadow.distance : FLT_MAX, for_shadow ? shadow_query(&shadow) : CLOSEST_HIT,
                  (uint2)(for_shadow ? point.convex_instance : branch.convex_instance, NO_INDEX));
    if (for_shadow && (!is_hit(hit) || hit.instance == shadow.emitter)) {
      radiance += shadow.radiance;
      shadow.distance = 0;
    } else if (!is_hit(hit)) {
      if (is_unbounded(branch.volumes)) branch.throughput *= absorption_transmittance(scene, branch.volumes, FLT_MAX);
      branch.depth = max_bounces;
    } else if (HAS_TRANSPARENT_SHADOWS || !for_shadow) {
      const bool passes_shadow = HAS_TRANSPARENT_SHADOWS && for_shadow;
      if (!passes_shadow) branch.cone.x += branch.cone.y * hit.t;
      Interface interface;
      load_interface(scene, cast, hit, passes_shadow ? shadow.volumes : branch.volumes,
                     passes_shadow ? 0 : branch.cone.x, ALL_MAPS, &interface);
      const bool is_glass = approximate_subsurface(scene, &interface);
      if (passes_shadow) {
        pass_transparent_surface(scene, &shadow, &interface);
        continue;
      }
      branch.throughput *= absorption_transmittance(scene, branch.volumes, hit.t);
      set_shading_point(scene, &interface, is_glass, &branch, &point);
      radiance += shade(scene, &interface, is_glass, &branch, &fork, max_bounces);
    }
  }
}
