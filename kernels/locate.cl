// Initializes the volume stack: finds the instances that contain the eye, or the start of a beam.
#include "shading/volume_stack.cl"

// One work-item tests one instance. The point is inside if the ray's first hit is an exit. Only an unbounded solid may
// contain a point and have no surface ahead of it, so it gets three directions.
kernel void locate(SCENE_PARAMETERS, float4 point, float4 direction, const global uint* restrict candidates, uint count,
                   global uint* restrict stack_entries) {
  const uint i = get_global_id(0);
  if (i >= count || is_spare_lane()) return;
  SceneData scene = SCENE_DATA(0);
  isolate_instance(&scene.geometry, candidates[i]);
  const uint volume = instance_shading[candidates[i]].volume;
  const int tries = volume & VOLUME_UNBOUNDED ? 3 : 1;
  const float3 slant = (float3)(0.48f, 0.6f, 0.64f);
  stack_entries[i] = 0;
  for (int attempt = 0; attempt < tries; ++attempt) {
    const Ray ray = {point.xyz, attempt == 0 ? direction.xyz : attempt == 1 ? slant : -slant};
    const Hit hit = trace_ray(&scene, ray, FLT_MAX, CLOSEST_HIT, NO_INDEX);
    if (!is_hit(hit)) continue;
    if (!is_entering(&scene.geometry, ray.direction, hit))
      stack_entries[i] = volume_with_material(volume, solid_material(&scene.geometry, hit));
    return;
  }
}
