// Temporal reprojection: the last frame's illumination counts as extra samples of the new view.
#include "film/gbuffer.cl"

#define MAX_HISTORY_SAMPLES 24.0f  // More would leave ghosts behind moving shadows.
#define STALE_SIGMA 2.5f           // History is rejected at about this many standard errors from the new samples.

// A G-buffer sample, moved back to its place in the previous frame.
INLINE EdgeStop previous_edge_stop(const DenoiseParams* params, const DenoiseParams* previous, GBufferSample texel,
                                   const global Instance* instance,
                                   const global AnimatedTransform* animated_instances) {
  float3 offset = texel.xyz + (params->camera.eye - previous->camera.eye).xyz, normal = normal_of(texel);
  if (instance->animated != NO_INDEX) {
    const LocalFrame now = load_frame(&instance->frame),
                     then = load_frame(&animated_instances[instance->animated].previous);
    offset = vector_to_world(then, point_to_local(now, params->camera.eye.xyz + texel.xyz)) +
             (frame_origin(then) - previous->camera.eye.xyz);
    normal = normalized(vector_to_world(then, vector_to_local(now, normal)));
  }
  return edge_stop_at(previous, offset, normal, is_indirect(texel));
}

// Of the current frame's illumination around a pixel.
typedef struct {
  float3 mean;
  float variance, count;
} LocalMoments;

INLINE LocalMoments local_moments(const DenoiseParams* params, int2 pixel, const global GBufferSample* gbuffer,
                                  const global float4* lights) {
  const EdgeStop center = edge_stop_from(params, gbuffer[index_of(params, pixel)]);
  float4 sum = 0;
  float total = 0;
#pragma unroll
  for (int y = -2; y <= 2; ++y) {
#pragma unroll
    for (int x = -2; x <= 2; ++x) {
      const int other = index_of(params, nearest_within(params, pixel + (int2)(x, y)));
      const float weight = fast_exp2(-geometry_distance(&center, gbuffer[other]));
      sum += weight * (float4)(lights[other].xyz, length_squared(lights[other].xyz));
      total += weight;
    }
  }
  sum *= fast_rcp(total);
  const LocalMoments moments = {sum.xyz, max(sum.w - length_squared(sum.xyz), 0.0f), total};
  return moments;
}

// If `previous` has no width there is no history.
kernel void recall_history(DenoiseParams params, DenoiseParams previous, const global Instance* restrict instances,
                           const global AnimatedTransform* restrict animated_instances,
                           const global Guides* restrict guides, const global GBufferSample* restrict gbuffer,
                           const global float4* restrict lights, const global GBufferSample* restrict previous_gbuffer,
                           const global float4* restrict history, const global float* restrict counts,
                           global float4* restrict reprojected, global float* restrict reprojected_counts) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  reprojected[index] = 0;
  reprojected_counts[index] = 0;
  const uint instance = as_uint(guides[index].emission.w);
  if (instance == NO_INDEX || previous.width == 0) return;

  const EdgeStop center = previous_edge_stop(&params, &previous, gbuffer[index],
                                             instances + (instance & ~SEEN_INDIRECTLY), animated_instances);
  const float2 raster = clamp(project_to_pixel(&previous.camera, center.offset) - 0.5f, -2.0f, 1e6f),
               corner = floor(raster);
  float4 sum = 0;
  float total = 0, count = 0;
  for (int i = 0; i < 4; ++i) {
    const int2 at = convert_int2(corner) + (int2)(i % 2, i / 2);
    if (!is_within(&previous, at)) continue;
    const int other = index_of(&previous, at);
    const float2 bilinear_weights = 1 - fabs(raster - convert_float2(at));
    const float weight = bilinear_weights.x * bilinear_weights.y *
                         saturate(2 - 0.3f * geometry_distance(&center, previous_gbuffer[other]));
    sum += weight * history[other];
    count += weight * counts[other];
    total += weight;
  }
  if (!(total > 0.01f)) return;
  sum *= fast_rcp(total);

  // Rejects history that differs from the new samples by more than noise, as where a shadow has moved.
  const LocalMoments now = local_moments(&params, pixel, gbuffer, lights);
  const float noise = max(sum.w - length_squared(sum.xyz), now.variance);
  const float error = noise * (fast_rcp(now.count) + fast_rcp(count)) + length_squared(0.02f * sum.xyz) + FLT_MIN;
  const float color_distance = fast_div(length_squared(now.mean - sum.xyz), square(STALE_SIGMA) * error);
  reprojected[index] = sum;
  reprojected_counts[index] = min(count, MAX_HISTORY_SAMPLES) * fast_exp2(-square(color_distance));
}

// Temporal accumulation. The history's weight fades as the new view gathers samples.
kernel void blend_history(DenoiseParams params, const global float4* restrict lights,
                          const global float4* restrict reprojected, const global float* restrict reprojected_counts,
                          global float4* restrict history, global float* restrict counts) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const float old = reprojected_counts[index] * saturate(1 - (params.samples - 1) * (0.5f / MAX_HISTORY_SAMPLES));
  counts[index] = params.samples + old;
  history[index] =
      old > 0 ? lerp(lights[index], reprojected[index], fast_div(old, params.samples + old)) : lights[index];
}
