// The translucent objects that a ray is inside.
#include "shading/scene.cl"

// Up to four layers, from the highest rank down, and then zeros. The first is the one that holds.
typedef uint4 Interior;

INLINE bool is_inside(Interior interior) { return HAS_GLASS && interior.x != 0; }

INLINE bool is_endless(Interior interior) { return interior.x & LAYER_ENDLESS; }

INLINE const global Material* filling_of(const World* world, Interior interior) {
  return world->materials + (interior.x & LAYER_MATERIAL_MASK);
}

INLINE float ior_in(const World* world, Interior interior) {
  return is_inside(interior) ? filling_of(world, interior)->ior : 1;
}

// Radiance is in proportion to the square of the index of refraction. Paths carry it as it would be in air.
INLINE float as_in_air(const World* world, Interior interior) {
  return is_inside(interior) ? reciprocal(square(ior_in(world, interior))) : 1;
}

INLINE Interior without_layer(Interior interior, uint layer) {
  if (!HAS_NESTING) return 0;
  const uint4 ranks = interior >> LAYER_RANK_SHIFT;
  const uint rank = layer >> LAYER_RANK_SHIFT;
  return any(ranks == rank) ? select((uint4)(interior.yzw, 0), interior, ranks > rank) : interior;
}

INLINE Interior with_layer(Interior interior, uint layer) {
  if (!HAS_NESTING) return (uint4)(layer, 0, 0, 0);
  const uint4 others = without_layer(interior, layer);
  return clamp((uint4)(layer), others, (uint4)(UINT_MAX, others.xyz));
}

// Materials beyond the mask are kerf's own, which let no light in.
INLINE uint filled_layer(uint layer, uint material) { return layer | (material & LAYER_MATERIAL_MASK); }

// The layer behind a surface, or zero.
INLINE uint layer_behind(const World* world, Hit hit) {
  const uint layer = HAS_GLASS ? world->roles[hit.instance].layer : 0;
  return layer == 0 ? 0 : filled_layer(layer, body_material(&world->geometry, hit));
}
