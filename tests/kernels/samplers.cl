// Lays each of the renderer's samplers beside its density.
#include "lights/direct.cl"

// `setting` holds the lobes, the GGX width or anisotropy, eta and the outgoing cosine.
INLINE Bsdf test_bsdf(float4 setting) {
  const Bsdf bsdf = {(Lobes)setting.x, (float3)(0.5f), 0.3f, 1, setting.y, setting.z, 0.1f, 0};
  return bsdf;
}

INLINE float3 test_out(float4 setting) { return (float3)(sqrt(1 - square(setting.w)), 0, setting.w); }

// Each gets three random numbers, and gives a direction and its density.
kernel void draw_bsdf(float4 setting, global float4* items) {
  const Bsdf bsdf = test_bsdf(setting);
  const float4 u = items[get_global_id(0)];
  const BsdfSample scattering = sample_bsdf(&bsdf, test_out(setting), u.xy, u.z);
  items[get_global_id(0)] = (float4)(scattering.direction, scattering.pdf);
}

// Each gets a direction, and adds its density.
kernel void weigh_bsdf(float4 setting, global float4* items) {
  const Bsdf bsdf = test_bsdf(setting);
  items[get_global_id(0)].w = evaluate_bsdf(&bsdf, test_out(setting), items[get_global_id(0)].xyz).pdf;
}

kernel void draw_light(SCENE_PARAMETERS, uint simple_light_count, global float4* items) {
  const SceneData scene = SCENE_DATA(0);
  const Receiver receiver = {(float3)(0), (float3)(0.6f, 0, 0.8f)};
  const float4 u = items[get_global_id(0)];
  const LightSample sample = sample_light(&scene, receiver, u.z, u.xy);
  items[get_global_id(0)] = (float4)(sample.incidence.direction, sample.pdf);
}

// The density that a ray's share by the power heuristic implies for the lights, over the ray's own.
INLINE float implied_density(float fraction) { return sqrt(max(1 / fraction - 1, 0.0f)); }

// By way of the weights that paths really get. In these scenes a direction leads to one light at most.
kernel void weigh_light(SCENE_PARAMETERS, uint simple_light_count, global float4* items) {
  SceneData scene = SCENE_DATA(0);
  const PreviousVertex from = {{(float3)(0), (float3)(0.6f, 0, 0.8f)}, 0.01f, false}, unshared = {.pdf = 0};
  const Ray ray = {(float3)(0), items[get_global_id(0)].xyz};
  const Hit hit = trace_ray(&scene, ray, FLT_MAX, CLOSEST_HIT, NO_INDEX);
  const float sky = escaped_radiance(&scene, &unshared, ray.direction, simple_light_count).x;
  const float fraction = is_hit(hit) ? emitter_mis_weight(&scene, &from, ray.direction, hit)
                         : sky > 0   ? escaped_radiance(&scene, &from, ray.direction, simple_light_count).x / sky
                                     : 1;
  items[get_global_id(0)].w = from.pdf * implied_density(fraction);
}

// Item i is sample i of one pixel: two of its pairs of numbers.
kernel void draw_numbers(uint pixel, global float4* items) {
  uint mirrored = 0;
  for (uint bit = 0; bit < 32; ++bit) mirrored |= (get_global_id(0) >> bit & 1) << (31 - bit);
  Sampler sampler = make_sampler(pixel, mirrored, 0);
  const float2 first = next_2d(&sampler);
  items[get_global_id(0)] = (float4)(first, next_2d(&sampler));
}

// The lens, as a direction that is uniform over the sphere if the lens is sampled evenly.
kernel void draw_lens(global float4* items) {
  const float2 point = sample_disk(items[get_global_id(0)].xy);
  const float z = 2 * dot(point, point) - 1;
  items[get_global_id(0)] = (float4)(normalize(point) * sqrt(max(1 - z * z, 0.0f)), z, 0.25f / PI);
}
