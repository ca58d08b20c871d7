// The translucent objects that a ray is inside.
#include "shading/scene.cl"

// Up to four layers, from the highest rank down, and then zeros. The first is the one that holds.
typedef uint4 VolumeStack;

INLINE bool is_inside(VolumeStack volumes) { return HAS_GLASS && volumes.x != 0; }

INLINE bool is_unbounded(VolumeStack volumes) { return volumes.x & VOLUME_UNBOUNDED; }

INLINE const global Material* current_medium(const SceneData* scene, VolumeStack volumes) {
  return scene->materials + (volumes.x & VOLUME_MATERIAL_MASK);
}

INLINE float current_ior(const SceneData* scene, VolumeStack volumes) {
  return is_inside(volumes) ? current_medium(scene, volumes)->ior : 1;
}

// Radiance is in proportion to the square of the index of refraction. Paths carry it as it would be in air.
INLINE float radiance_scale(const SceneData* scene, VolumeStack volumes) {
  return is_inside(volumes) ? fast_rcp(square(current_ior(scene, volumes))) : 1;
}

INLINE VolumeStack remove_volume(VolumeStack volumes, uint volume) {
  if (!HAS_NESTING) return 0;
  const uint4 ranks = volumes >> VOLUME_PRIORITY_SHIFT;
  const uint rank = volume >> VOLUME_PRIORITY_SHIFT;
  return any(ranks == rank) ? select((uint4)(volumes.yzw, 0), volumes, ranks > rank) : volumes;
}

INLINE VolumeStack push_volume(VolumeStack volumes, uint volume) {
  if (!HAS_NESTING) return (uint4)(volume, 0, 0, 0);
  const uint4 others = remove_volume(volumes, volume);
  return clamp((uint4)(volume), others, (uint4)(UINT_MAX, others.xyz));
}

// Materials beyond the mask are kerf's own, which let no light in.
INLINE uint volume_with_material(uint volume, uint material) { return volume | (material & VOLUME_MATERIAL_MASK); }

// The layer behind a surface, or zero.
INLINE uint volume_behind(const SceneData* scene, Hit hit) {
  const uint volume = HAS_GLASS ? scene->instance_shading[hit.instance].volume : 0;
  return volume == 0 ? 0 : volume_with_material(volume, solid_material(&scene->geometry, hit));
}
