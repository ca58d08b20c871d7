// Carries the light of the last picture over to a new view, where it counts as some more samples.
#include "film/gbuffer.cl"

#define MOST_RECALLED 24.0f  // Samples. More would make moving shadows trail.
#define STALE_SIGMA 2.5f     // Light that is off by this many standard errors has changed.

// Where a patch was, from the earlier eye.
INLINE Outlook earlier_outlook(const Shot* shot, const Shot* earlier, Patch patch, const global Instance* instance,
                               const global Mover* movers) {
  float3 offset = patch.xyz + (shot->camera.eye - earlier->camera.eye).xyz, normal = normal_of(patch);
  if (instance->mover != NO_INDEX) {
    const Frame now = instance->frame, then = movers[instance->mover].earlier;
    offset = vector_out_of(then, point_into(now, shot->camera.eye.xyz + patch.xyz)) +
             (frame_origin(then) - earlier->camera.eye.xyz);
    normal = unit(vector_out_of(then, vector_into(now, normal)));
  }
  return outlook_at(earlier, offset, normal);
}

// The luminance of the new light around a pixel.
typedef struct {
  float mean, variance, count;
} Survey;

INLINE Survey survey_around(const Shot* shot, int2 pixel, const global Patch* patches, const global float4* lights) {
  const Outlook outlook = outlook_from(shot, patches[index_of(shot, pixel)]);
  float3 sum = 0;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) {
      const int other = index_of(shot, nearest_within(shot, pixel + (int2)(x, y)));
      const float light = luminance(lights[other].xyz);
      sum += approx_exp2(-unlikeness(&outlook, patches[other])) * (float3)(light, square(light), 1);
    }
  }
  const float mean = quotient(sum.x, sum.z);
  const Survey survey = {mean, max(quotient(sum.y, sum.z) - square(mean), 0.0f), sum.z};
  return survey;
}

// An `earlier` shot of no width leaves nothing recalled.
kernel void recall_history(Shot shot, Shot earlier, const global Instance* restrict instances,
                           const global Mover* restrict movers, const global Guides* restrict guides,
                           const global Patch* restrict patches, const global float4* restrict lights,
                           const global Patch* restrict earlier_patches, const global float4* restrict history,
                           const global float* restrict counts, global float4* restrict recalled,
                           global float* restrict recalled_counts) {
  const int2 pixel = convert_int2(own_pixel(shot.width));
  if (!is_within(&shot, pixel)) return;
  const int index = index_of(&shot, pixel);
  recalled[index] = 0;
  recalled_counts[index] = 0;
  const uint instance = as_uint(guides[index].emission.w);
  if (instance == NO_INDEX || earlier.width == 0) return;

  const Outlook outlook = earlier_outlook(&shot, &earlier, patches[index], instances + instance, movers);
  const float2 place = clamp(place_of(&earlier.camera, outlook.offset) - 0.5f, -2.0f, 1e6f), corner = floor(place);
  float4 sum = 0;
  float total = 0, count = 0;
  for (int i = 0; i < 4; ++i) {
    const int2 at = convert_int2(corner) + (int2)(i % 2, i / 2);
    if (!is_within(&earlier, at)) continue;
    const int other = index_of(&earlier, at);
    const float2 nearness = 1 - fabs(place - convert_float2(at));
    const float weight = nearness.x * nearness.y * saturate(2 - unlikeness(&outlook, earlier_patches[other]));
    sum += weight * history[other];
    count += weight * counts[other];
    total += weight;
  }
  if (!(total > 0.01f)) return;
  sum *= reciprocal(total);

  // A shadow or a reflection that has moved shows as new light that noise cannot explain.
  const Survey now = survey_around(&shot, pixel, patches, lights);
  const float then = luminance(sum.xyz), noise = max(max(sum.w - square(then), 0.0f), now.variance);
  const float error = noise * (reciprocal(now.count) + reciprocal(count)) + square(0.02f * then) + FLT_MIN;
  const float surprise = quotient(square(now.mean - then), square(STALE_SIGMA) * error);
  recalled[index] = sum;
  recalled_counts[index] = min(count, MOST_RECALLED) * approx_exp2(-square(surprise));
}

// What was recalled fades as the new view gets samples of its own.
kernel void blend_history(Shot shot, const global float4* restrict lights, const global float4* restrict recalled,
                          const global float* restrict recalled_counts, global float4* restrict history,
                          global float* restrict counts) {
  const int2 pixel = convert_int2(own_pixel(shot.width));
  if (!is_within(&shot, pixel)) return;
  const int index = index_of(&shot, pixel);
  const float old = recalled_counts[index] * saturate(1 - (shot.samples - 1) * (0.5f / MOST_RECALLED));
  counts[index] = shot.samples + old;
  history[index] = old > 0 ? lerp(lights[index], recalled[index], quotient(old, shot.samples + old)) : lights[index];
}
