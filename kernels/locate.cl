// The program that finds the objects that a point is inside: the eye, or the start of a beam.
#include "shading/volume_stack.cl"

// One work-item asks one instance. The point is inside if the ray's first hit leaves it. Only something endless may
// hold a point and have no surface ahead of it.
kernel void locate(WORLD_PARAMETERS, float4 point, float4 direction, const global uint* restrict candidates, uint count,
                   global uint* restrict layers) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  World world = WORLD_UNDER(0);
  world.geometry.root = LINK_INSTANCE | candidates[i];
  const uint layer = roles[candidates[i]].layer;
  const int tries = layer & LAYER_ENDLESS ? 3 : 1;
  const float3 slant = (float3)(0.48f, 0.6f, 0.64f);
  layers[i] = 0;
  for (int attempt = 0; attempt < tries; ++attempt) {
    const Ray ray = {point.xyz, attempt == 0 ? direction.xyz : attempt == 1 ? slant : -slant};
    const Hit hit = cast_ray(&world, ray, FLT_MAX, NEAREST_HIT, NO_INDEX);
    if (!is_hit(hit)) continue;
    if (!is_entering(&world.geometry, ray.direction, hit))
      layers[i] = filled_layer(layer, body_material(&world.geometry, hit));
    return;
  }
}
