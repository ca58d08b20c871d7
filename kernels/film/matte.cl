// The alpha of a transparent picture: the model, and the ground as a shadow catcher.
#include "lights/envmap.cl"
#include "lights/light.cl"

// Half go to the environment, and half to the first light if that is a sun.
enum { SHADOW_CATCHER_RAYS = PATH_MODE ? 8 : 64 };

// The share of the ground's light that the model takes away.
INLINE float caught_shadow(SceneData* scene, const TraceParams* pass, const SurfacePoint* ground, Sampler* sampler) {
  const global Light* sun = scene->lights;
  const bool has_sun = pass->simple_light_count > 0 && sun->kind == LIGHT_SUN && sun->position.z > 0;
  const float2 shift = next_2d(sampler);
  float lost = 0, total = FLT_MIN;
#pragma unroll 1
  for (int i = 0; i < SHADOW_CATCHER_RAYS; ++i) {
    float2 u = shift + (float)(i / 2) * (float2)(2.0f / SHADOW_CATCHER_RAYS, 0.618034f);
    u -= floor(u);
    if (i % 2 == 1 && !has_sun) continue;
    const float3 direction =
        i % 2 == 1 ? sample_cone(sun->position.xyz, sun->extent.x, u) : (float3)(sample_disk(u), fast_sqrt(1 - u.x));
    const float light =
        luminance(i % 2 == 1 ? sun->color.xyz * sun->position.z : PI * environment_radiance(scene, direction));
    total += light;
    if (is_hit(trace_ray(scene, spawn_ray(ground, direction), FLT_MAX, ANY_HIT, (uint2)(NO_INDEX, pass->ground))))
      lost += light;
  }
  return fast_div(lost, total);
}

// The shadow fades out towards the frame, which would otherwise show as an edge on the page.
INLINE float frame_fade(const TraceParams* pass, uint2 pixel) {
  const uint2 margins = min(pixel, (uint2)(pass->width - 1, pass->height - 1) - pixel);
  return smoothstep(0.0f, 0.1f * min(pass->width, pass->height), (float)min(margins.x, margins.y));
}

// Whether a camera ray sees the ground or the sky. If so, `alpha` gets the shadow there.
INLINE bool sees_backdrop(SceneData* scene, const TraceParams* pass, Ray ray, Sampler* sampler, float* alpha) {
  scene->geometry.culls_back_faces = true;
  const Hit hit = trace_ray(scene, ray, FLT_MAX, CLOSEST_HIT, NO_INDEX);
  scene->geometry.culls_back_faces = false;
  if (is_hit(hit) && hit.instance != pass->ground) return false;
  *alpha = 0;
  if (!is_hit(hit)) return true;
  const SurfacePoint ground = surface_point(&scene->geometry, ray, hit);
  *alpha = caught_shadow(scene, pass, &ground, sampler);
  return true;
}
