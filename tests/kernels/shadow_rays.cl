// Casts the shadow ray of a path's first vertex as `path` does, and reports it.
#include "lights/direct.cl"

// A ray is its origin and its direction. A report is the shadow ray's origin and length, which is zero if there is
// none; its direction, and whether it was blocked; and the bits of its two skipped instances and of its emitter.
kernel void cast_shadow_rays(SCENE_PARAMETERS, const global float4* rays, global float4* reports) {
  const uint i = get_global_id(0);
  SceneData scene = SCENE_DATA(0);
  Sampler sampler = make_sampler(i, 0, 0);
  PathState path = {{rays[2 * i].xyz, rays[2 * i + 1].xyz}, (float3)(1), (uint4)(0), 0, NO_INDEX};
  ShadowRay shadow = no_shadow();
  Hit hit = trace_ray(&scene, path.ray, FLT_MAX, CLOSEST_HIT, NO_INDEX);
  if (is_hit(hit)) {
    Interface interface;
    load_interface(&scene, path.ray, hit, path.volumes, 0, PHYSICAL_MAPS, &interface);
    const Vertex vertex = surface_vertex(&scene, &path, &interface, &sampler);
    EmitterSample emitter_sample;
    shadow = sample_direct_light(&scene, &vertex, next_1d(&sampler), next_2d(&sampler), &emitter_sample);
  }
  reports[3 * i] = 0;
  if (!(shadow.distance > 0)) return;
  hit = trace_ray(&scene, shadow.ray, shadow.distance, shadow_query(&shadow), shadow.skipped);
  reports[3 * i] = (float4)(shadow.ray.origin, shadow.distance);
  reports[3 * i + 1] = (float4)(shadow.ray.direction, is_hit(hit) && hit.instance != shadow.emitter ? 1 : 0);
  reports[3 * i + 2] = as_float4((uint4)(shadow.skipped, shadow.emitter, 0));
}
