// Post-processing: exposure, convolution, tone mapping and sRGB. `meter_frame` finds the exposure, `blur_rows` does the
// first pass of the separable Gaussian, and `post_process` the rest.
#include "film/pixel.cl"

enum { METER_SIDE = 16, METER_ZONES = METER_SIDE * METER_SIDE, ZONE_SIDE = 8 };
#define MIDDLE_GRAY 0.26f

// The mean of a grid of luminance samples. A plain mean, so that a noisy picture meters like the converged one.
INLINE float zone_luminance(const global float4* sums, const PostParams* d, uint zone) {
  const uint grid = METER_SIDE * ZONE_SIDE;
  float total = 0;
  for (uint y = 0; y < ZONE_SIDE; ++y) {
    const uint row = zone / METER_SIDE * ZONE_SIDE + y;
    const global float4* line = sums + (2 * row + 1) * d->height / (2 * grid) * d->width;
#pragma unroll
    for (uint x = 0; x < ZONE_SIDE; ++x)
      total += luminance(line[(2 * (zone % METER_SIDE * ZONE_SIDE + x) + 1) * d->width / (2 * grid)].xyz);
  }
  return total * d->per_sample / (ZONE_SIDE * ZONE_SIDE);
}

// One work-group of any size. If Intel's CPU runtime vectorized it, the order of the sums would depend on that size.
SCALAR_KERNEL void meter_frame(const global float4* restrict sums, PostParams params, global float* restrict exposure) {
  local float zones[METER_ZONES];

  for (uint i = get_local_id(0); i < METER_ZONES; i += get_local_size(0)) {
    // A mean of cube roots resists bright emitters as a log-average does, and is defined for black.
    zones[i] = cbrt(zone_luminance(sums, &params, i));
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;

  // Weighting zones by the root as well keeps a black background from overexposing the subject.
  float total = 0, weight = 0;
  for (uint i = 0; i < METER_ZONES; ++i) {
    total += square(zones[i]);
    weight += zones[i];
  }

  const float automatic = params.auto_exposure && total > 0 ? MIDDLE_GRAY * pown(weight / total, 3) : 1;
  *exposure = params.gain * automatic;
}

// Convolves along one row or column, whose `count` pixels lie `stride` apart. The edge pixel repeats.
INLINE float3 convolve(const global float4* line, int at, int count, int stride, constant float* weights, int radius) {
  float4 total = weights[0] * line[at * stride];
  if (at >= radius && at + radius < count) {
    for (int i = 1; i <= radius; ++i) total += weights[i] * (line[(at - i) * stride] + line[(at + i) * stride]);
    return total.xyz;
  }
  for (int i = 1; i <= radius; ++i) {
    total += weights[i] * (line[max(at - i, 0) * stride] + line[min(at + i, count - 1) * stride]);
  }
  return total.xyz;
}

kernel void blur_rows(const global float4* restrict sums, PostParams params, constant float* weights,
                      global float4* restrict rows) {
  const uint width = params.width;
  const uint2 pixel = work_item_pixel(width);
  if (pixel.x >= width || pixel.y >= params.height) return;
  rows[pixel.y * width + pixel.x] =
      (float4)(convolve(sums + pixel.y * width, pixel.x, width, 1, weights, params.radius), 0);
}

// Narkowicz's fit to the ACES curve.
INLINE float3 filmic(float3 x) { return approx_divide(x * (2.51f * x + 0.03f), x * (2.43f * x + 0.59f) + 0.14f); }

// Khronos's PBR Neutral: a color under white light stays what it is, and only highlights are compressed.
INLINE float3 neutral(float3 color) {
  const float least = min3(color);
  color -= least < 0.08f ? least - 6.25f * square(least) : 0.04f;
  const float peak = max3(color);
  if (peak < 0.76f) return color;
  const float compressed = 1 - fast_div(square(0.24f), peak - 0.52f);
  return lerp((float3)(compressed), color * fast_div(compressed, peak), fast_rcp(0.15f * (peak - compressed) + 1));
}

// A least-squares fit in the fourth root, within 0.02 of an 8-bit step. On a CPU the power costs more than all the
// rest.
INLINE float3 srgb(float3 x) {
  const float3 r = approx_sqrt(approx_sqrt(x));
  return x < 0.0031308f ? 12.92f * x
                        : -0.0647733f + r * (0.1969109f + r * (1.1219079f + r * (-0.3360718f + r * 0.0821028f)));
}

// `film` has the alpha in w, and `overlay` is premultiplied.
kernel void post_process(const global float4* sums, const global float4* restrict rows, PostParams params,
                         constant float* weights, const global float* restrict exposure, const global float4* film,
                         const global uchar4* restrict overlay, global uchar4* restrict pixels) {
  const uint width = params.width, height = params.height;
  const uint2 pixel = work_item_pixel(width);
  if (pixel.x >= width || pixel.y >= height) return;
  const uint index = pixel.y * width + pixel.x;

  float3 sum = params.direct * sums[index].xyz;
  if (params.radius > 0) {
    sum += params.blurred * convolve(rows + pixel.x, pixel.y, height, width, weights, params.radius);
  }
  // A PNG's colors are not premultiplied.
  const float alpha = params.has_alpha ? saturate(film[index].w * params.per_sample) : 1;
  const float3 exposed = clamp(sum * fast_div(params.per_sample * *exposure, max(alpha, 1e-3f)), 0.0f, 100.0f);
  const float3 shown = min(params.keeps_colors ? neutral(exposed) : filmic(exposed), 1.0f);
  float4 color = 255 * (float4)(srgb(shown), alpha);
  if (params.has_overlay && overlay[index].w > 0) {
    const float4 paint = convert_float4(overlay[index]);
    color = paint + (1 - paint.w * (1.0f / 255)) * (float4)(alpha * color.xyz, color.w);
    color.xyz *= fast_div(255, color.w);
  }
  pixels[index] = convert_uchar4(min(color + 0.5f, 255.0f));
}

// For sums that hold counts of work. `counted` picks those that are shown.
kernel void show_heat(const global float4* restrict sums, PostParams params, float4 counted,
                      const global uchar4* restrict ramp, global uchar4* restrict pixels) {
  const uint2 pixel = work_item_pixel(params.width);
  if (pixel.x >= params.width || pixel.y >= params.height) return;
  const uint index = pixel.y * params.width + pixel.x;
  const float count = dot3(sums[index].xyz, counted.xyz) * params.per_sample;
  pixels[index] = ramp[convert_int(saturate(log2(max(count, 1.0f)) / HEAT_OCTAVES) * (HEAT_COLORS - 1) + 0.5f)];
}
