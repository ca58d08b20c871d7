// The interface at a hit: its surface, and the volumes on either side. Nested dielectrics are resolved by priority
// (Schmidt and Budge 2002).
#include "shading/material.cl"
#include "shading/volume_stack.cl"

typedef struct {
  Hit hit;
  SurfacePoint surface;
  MaterialPoint material_point;
  float3 clearcoat_normal;
  VolumeStack before, after;
  bool is_thin;       // A thin surface, with no interior.
  bool is_false_hit;  // It lies within a volume of higher priority, so rays ignore it.
} Interface;

// Surfaces within this many ray offsets of each other are coincident.
#define COINCIDENT_OFFSETS 3.0f

// An exit implies that the ray was inside, even if its stack says otherwise.
INLINE void cross_volume(uint volume, bool entering, Interface* interface) {
  if (volume == 0) return;
  if (!entering) interface->before = push_volume(interface->before, volume);
  interface->after = entering ? push_volume(interface->after, volume) : remove_volume(interface->after, volume);
}

INLINE bool may_touch(const global InstanceShading* shading, float3 point) {
  return min3(min(point - shading->touch_low.xyz, shading->touch_high.xyz - point)) >= 0;
}

// Rounding decides which of two coincident faces a ray hits first. So a short probe ray looks for the other, and the
// two are crossed as one: there is no air gap between a drink and its glass.
INLINE void merge_coincident(const SceneData* scene, Ray ray, uint volume, Interface* interface) {
  SurfacePoint* surface = &interface->surface;
  const float reach = COINCIDENT_OFFSETS * surface->ray_offset;
  const Ray probe = {surface->position + reach * surface->normal, -surface->normal};
  Hit other =
      intersect_scene(&scene->geometry, probe, 0, 2 * reach, CLOSEST_HIT, (uint2)(NO_INDEX, interface->hit.instance));
  if (!is_hit(other)) return;

  const uint other_volume = volume_behind(scene, other);
  cross_volume(other_volume, is_entering(&scene->geometry, probe.direction, other), interface);
  surface->ray_offset += reach;
  if (other_volume != 0 && other_volume < volume) return;
  other.t = interface->hit.t;
  interface->hit = other;
  interface->is_thin = other_volume == 0;
  surface->material = surface_material(&scene->geometry, other);
}

// `cone_width`, which is that of the ray cone at the hit, and `wanted_maps` are for `load_material`.
INLINE void load_interface(const SceneData* scene, Ray ray, Hit hit, VolumeStack volumes, float cone_width,
                           uint wanted_maps, Interface* interface) {
  count_work(scene->geometry.counts, STAGE_SHADING);
  const uint volume = volume_behind(scene, hit);
  interface->hit = hit;
  interface->surface = surface_point(&scene->geometry, ray, hit);
  interface->before = interface->after = volumes;
  interface->is_thin = volume == 0;
  if (volume != 0) {
    cross_volume(volume, is_entering(&scene->geometry, ray.direction, hit), interface);
    if (HAS_TOUCHING && may_touch(scene->instance_shading + hit.instance, interface->surface.position)) {
      merge_coincident(scene, ray, volume, interface);
    }
  }
  MaterialPoint* point = &interface->material_point;
  load_material(scene, ray, interface->hit, cone_width, wanted_maps, point);
  const float3 smooth = interface->surface.shading_normal;
  interface->surface.shading_normal = mapped_normal(scene, ray, interface->hit, point->material, MAP_NORMAL,
                                                    point->textures.normal, point->material->normal_scale, smooth);
  interface->clearcoat_normal =
      !HAS_CLEARCOAT ? smooth
                     : mapped_normal(scene, ray, interface->hit, point->material, MAP_CLEARCOAT_NORMAL,
                                     point->textures.clearcoat_normal, point->material->clearcoat_normal_scale, smooth);
  interface->is_false_hit = HAS_NESTING && !interface->is_thin && interface->before.x == interface->after.x &&
                            point->material->transmission > 0;
}

// Alpha, or zero for a false hit.
INLINE float opacity(const Interface* interface) {
  return interface->is_false_hit ? 0 : alpha_of(&interface->material_point);
}

// The relative index of refraction.
INLINE float eta_of(const SceneData* scene, const Interface* interface, bool is_glass) {
  const float behind =
      is_glass && !interface->is_thin ? current_ior(scene, interface->after) : interface->material_point.material->ior;
  const float before = current_ior(scene, interface->before);
  return behind == before ? 1 : fast_div(behind, before);
}
