// The volume stack: the translucent objects that a ray is inside.
#include "shading/scene.cl"

// Up to four volumes in falling priority, then zeros. The first is the current medium.
typedef uint4 VolumeStack;

INLINE bool is_inside(VolumeStack volumes) { return HAS_GLASS && volumes.x != 0; }

INLINE bool is_unbounded(VolumeStack volumes) { return volumes.x & VOLUME_UNBOUNDED; }

INLINE const global Material* current_medium(const SceneData* scene, VolumeStack volumes) {
  return scene->materials + (volumes.x & VOLUME_MATERIAL_MASK);
}

INLINE float current_ior(const SceneData* scene, VolumeStack volumes) {
  return is_inside(volumes) ? current_medium(scene, volumes)->ior : 1;
}

// Paths carry radiance divided by the square of the index of refraction. This is that factor.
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

// Materials beyond the mask are kerf's own, which are opaque.
INLINE uint volume_with_material(uint volume, uint material) { return volume | (material & VOLUME_MATERIAL_MASK); }

// The volume behind a surface, or zero.
INLINE uint volume_behind(const SceneData* scene, Hit hit) {
  const uint volume = HAS_GLASS ? scene->instance_shading[hit.instance].volume : 0;
  return volume == 0 ? 0 : volume_with_material(volume, solid_material(&scene->geometry, hit));
}
