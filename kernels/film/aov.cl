// Accumulates the AOVs that guide the denoiser and fill an EXR's layers: the depth of the first surface, and the
// albedo, normal and emission of the first rough one.
#include "integrator/random_walk.cl"
#include "lights/envmap.cl"

#define MAX_SMOOTH_ROUGHNESS 0.08f
enum { MAX_SMOOTH_SURFACES = 8 };

typedef struct {
  global Guides* sums;
  bool is_pending;  // This sample has not written its guides yet.
  bool is_first_sample;
  bool is_deferred;  // The first surface is smooth, so `write_guides_beyond` must write them.
} GuideWriter;

INLINE void write_guides(GuideWriter* guide_writer, float4 albedo, float4 normal, float3 emission, uint instance) {
  global Guides* sums = guide_writer->sums;
  if (guide_writer->is_first_sample) {
    const Guides first = {albedo, normal, (float4)(emission, as_float(instance))};
    *sums = first;
  } else {
    sums->albedo += albedo;
    sums->normal += normal;
    sums->emission.xyz += emission;
  }
  guide_writer->is_pending = false;
}

INLINE void write_sky_guides(GuideWriter* guide_writer, float3 radiance) {
  if (guide_writer->is_pending) write_guides(guide_writer, 0, 0, radiance, NO_INDEX);
}

INLINE void write_medium_guides(GuideWriter* guide_writer) {
  if (guide_writer->is_pending) write_guides(guide_writer, (float4)(1, 1, 1, 0), 0, 0, NO_INDEX);
}

// A mirror or clear glass, which shows other surfaces sharply.
INLINE bool is_smooth(const Interface* interface) {
  const MaterialPoint* point = &interface->material_point;
  return roughness_of(point) < MAX_SMOOTH_ROUGHNESS && max(metallic_of(point), transmission_weight(point)) > 0.9f;
}

INLINE float3 guide_albedo(const Interface* interface) {
  const MaterialPoint* point = &interface->material_point;
  const float specular_albedo = 0.04f * specular_of(point) * (1 - metallic_of(point));
  return lerp(color_of(point), (float3)(1), 1 - (1 - specular_albedo) * opacity(interface));
}

// Any surface of nonzero opacity is recorded, even if this sample passes through it.
INLINE void write_surface_guides(GuideWriter* guide_writer, const Interface* interface, const Camera* camera,
                                 float3 emission) {
  if (!guide_writer->is_pending || opacity(interface) == 0) return;
  if (is_smooth(interface)) {
    guide_writer->is_pending = false;
    guide_writer->is_deferred = true;
    return;
  }
  const float depth = dot3(interface->surface.position - camera->eye.xyz, camera->forward.xyz);
  write_guides(guide_writer, (float4)(guide_albedo(interface), 1), (float4)(interface->surface.shading_normal, depth),
               emission, interface->hit.instance);
}

// Follows the camera ray through smooth surfaces, always the way that most light goes, so that the guides have none of
// the noise of a path's choices. The light that goes the other ways counts as white.
LARGE void write_guides_beyond(SceneData* scene, const TraceParams* pass, Ray ray, float2 cone,
                               GuideWriter* guide_writer) {
  VolumeStack volumes = pass->volumes;
  float3 throughput = 1, albedo = 0, emission = 0, normal = 0;
  float depth = 0;
  uint instance = NO_INDEX;
#pragma unroll 1
  for (int surfaces = 0; surfaces < MAX_SMOOTH_SURFACES; ++surfaces) {
    scene->geometry.culls_back_faces = instance == NO_INDEX;
    const Hit hit = trace_ray(scene, ray, FLT_MAX, CLOSEST_HIT, NO_INDEX);
    if (is_scattering(scene, volumes)) break;
    if (!is_hit(hit)) {
      emission += throughput * environment_radiance(scene, ray.direction);
      throughput = 0;
      break;
    }
    throughput *= absorption_transmittance(scene, volumes, hit.t);
    cone.x += cone.y * hit.t;
    Interface interface;
    load_interface(scene, ray, hit, volumes, cone.x, PHYSICAL_MAPS, &interface);
    const SurfacePoint* surface = &interface.surface;
    float3 direction = ray.direction;
    if (opacity(&interface) > 0) {
      if (instance == NO_INDEX) depth = dot3(surface->position - pass->camera.eye.xyz, pass->camera.forward.xyz);
      if (instance == NO_INDEX || !is_smooth(&interface)) normal = surface->shading_normal;
      instance = instance == NO_INDEX ? interface.hit.instance : instance;
      emission += throughput * emission_of(&interface.material_point);
      if (!is_smooth(&interface)) {
        throughput *= guide_albedo(&interface);
        break;
      }
      const bool is_glass = transmission_weight(&interface.material_point) > 0.5f;
      const float cosine = clamp(-dot3(ray.direction, surface->shading_normal), 1e-6f, 1.0f);
      const Bsdf bsdf = interface_bsdf(scene, &interface, is_glass, cosine);
      const float reflected = is_glass ? fresnel_dielectric(&bsdf, cosine) : 1;
      if (reflected > 0.5f) direction = reflect(-ray.direction, surface->shading_normal);
      if (reflected <= 0.5f && !is_thin_glass(&bsdf))
        direction = normalized(refract(-ray.direction, surface->shading_normal, bsdf.eta));
      albedo += throughput * min(reflected, 1 - reflected);
      throughput *= !is_glass          ? microfacet_fresnel(&bsdf, cosine, 1)
                    : reflected > 0.5f ? reflected
                                       : bsdf.color * (1 - reflected);
    }
    if (dot3(direction, surface->normal) < 0) volumes = interface.after;
    ray = spawn_ray(surface, direction);
  }
  write_guides(guide_writer, (float4)(albedo + throughput, 1), (float4)(normal, depth), emission,
               instance | SEEN_INDIRECTLY);
}
