// The denoiser: spatiotemporal variance-guided filtering (SVGF, Schied et al. 2017).
//
// It filters demodulated illumination: emission is subtracted and albedo divided out, so emitters and textures stay
// sharp. The passes, in order: describe_pixels (G-buffer), recall_history (reprojection), blend_history (temporal
// accumulation), estimate_variance, smooth_light (à-trous filter) at doubling strides, restore_color
// (remodulation), limit_bias and smooth_edges. A variance is the sum of those of the three channels.
#include "film/reprojection.cl"

#define MIN_ALBEDO 0.02f
#define COLOR_SIGMA 2.0f  // Pixels blend if their colors lie within about this many standard errors.
// Weakens edge stopping at an edge pixel, which matches no neighbor and would stay noisy.
#define EDGE_PIXEL_WEIGHT 0.15f
// A firefly gives some of its energy to its neighbors, and loses the rest. At 1 it would lose none, and leave a blotch.
#define NEIGHBOR_VARIANCE_WEIGHT 0.3f

INLINE float3 albedo_of(const global Guides* guides, const DenoiseParams* params) {
  const float3 albedo = guides->albedo.xyz * fast_rcp(params->samples);
  return albedo + max(MIN_ALBEDO - max3(albedo), 0.0f);
}

// Divides out the albedo. In a channel where that is near zero the illumination is unknown, and is taken to be gray.
INLINE float3 demodulate(float3 albedo, float3 reflected) {
  const float3 albedo_padding = max(MIN_ALBEDO * max3(albedo) - albedo, 0.0f);
  return approx_divide(reflected + albedo_padding * fast_div(dot3(reflected, 1), dot3(albedo, 1)),
                       albedo + albedo_padding);
}

// Builds the G-buffer. `illumination` gets the mean illumination, and in w its mean squared length.
kernel void describe_pixels(DenoiseParams params, const global float4* restrict sums,
                            const global Guides* restrict guides, global GBufferSample* restrict gbuffer,
                            global float4* restrict illumination) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const global Guides* guide = guides + index;
  const float fraction = fast_rcp(params.samples),
              depth = guide->albedo.w > 0 ? fast_div(guide->normal.w, guide->albedo.w) : 0;
  const uint instance = as_uint(guide->emission.w);
  const bool is_indirect = instance != NO_INDEX && instance & SEEN_INDIRECTLY;
  gbuffer[index] = pack_gbuffer(unproject(&params.camera, convert_float2(pixel) + 0.5f, depth),
                                guide->normal.xyz * fraction, is_indirect);

  const float squared_albedo = length_squared(albedo_of(guide, &params)) * (1.0f / 3);
  const float4 mean = sums[index] * fraction;
  const float3 light = demodulate(albedo_of(guide, &params), mean.xyz - guide->emission.xyz * fraction);
  // Without a second moment, an overestimate leaves the choice to the spatial variance.
  const float spread = params.has_alpha ? 12 * squared_albedo
                       : guide->emission.x + guide->emission.y + guide->emission.z > 0 && !is_indirect
                           ? 0
                           : max(mean.w - length_squared(mean.xyz), 0.0f);
  const float4 moments = (float4)(light, length_squared(light) + fast_div(spread, squared_albedo));
  illumination[index] = isfinite(moments.w) ? moments : 0;
}

// The variance of each pixel's mean, from its neighborhood. The sample variance ignores stratification, so it is held
// to a multiple of the spatial variance, which includes image detail.
kernel void estimate_variance(DenoiseParams params, const global GBufferSample* restrict gbuffer,
                              const global float4* restrict history, const global float* restrict counts,
                              global float4* restrict illumination) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const EdgeStop center = edge_stop_from(&params, gbuffer[index]);
  float4 sum = 0;
  float squared_means = 0, total = 0;
#pragma unroll
  for (int y = -2; y <= 2; ++y) {
#pragma unroll
    for (int x = -2; x <= 2; ++x) {
      const int other = index_of(&params, nearest_within(&params, pixel + (int2)(x, y)));
      const float4 moments = history[other];
      const float weight = fast_exp2(-0.7f * (x * x + y * y) - geometry_distance(&center, gbuffer[other])) + 1e-3f;
      sum += weight * moments;
      squared_means += weight * length_squared(moments.xyz);
      total += weight;
    }
  }
  sum *= fast_rcp(total);
  squared_means *= fast_rcp(total);
  const float spatial_variance = squared_means - length_squared(sum.xyz),
              variance_of_mean = fast_div(sum.w - squared_means, counts[index] - 1);
  const float variance = min(3 * spatial_variance, counts[index] < 3 ? FLT_MAX : variance_of_mean);
  // A firefly's standard error is taken to be somewhat more than its excess over its neighbors.
  const float firefly = 2 * length_squared(max(history[index].xyz - sum.xyz, 0.0f));
  illumination[index] = (float4)(history[index].xyz, max(variance, firefly));
}

// One level of the edge-avoiding à-trous wavelet transform (Dammertz et al. 2010). w is the variance.
kernel void smooth_light(DenoiseParams params, int stride, const global GBufferSample* restrict gbuffer,
                         const global float4* restrict illumination, global float4* restrict smoothed) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const EdgeStop center = edge_stop_from(&params, gbuffer[index]);
  const float geometry_weight = (is_on_edge(gbuffer[index]) ? EDGE_PIXEL_WEIGHT : 1) * fast_rsqrt(stride);
  const float4 own = illumination[index];
  float4 sum = own;
  float total = 1;
#pragma unroll
  for (int y = -1; y <= 1; ++y) {
#pragma unroll
    for (int x = -1; x <= 1; ++x) {
      if (x == 0 && y == 0) continue;
      const int2 at = pixel + stride * (int2)(x, y);
      const int other = index_of(&params, nearest_within(&params, at));
      const float4 light = illumination[other];
      const float color_distance =
          fast_div(length_squared(light.xyz - own.xyz),
                   square(COLOR_SIGMA) * (own.w + NEIGHBOR_VARIANCE_WEIGHT * light.w) + FLT_MIN);
      const float distance = color_distance + geometry_weight * geometry_distance(&center, gbuffer[other]);
      const float weight = fast_exp2(-distance) * (is_within(&params, at) ? 1.0f / (1 << (x * x + y * y)) : 0);
      sum += (float4)(weight * light.xyz, square(weight) * light.w);
      total += weight;
    }
  }
  const float fraction = fast_rcp(total);
  smoothed[index] = (float4)(sum.xyz * fraction, sum.w * square(fraction));
}

// Multiplies the albedo back in and adds the emission: `illumination` becomes a denoised `sums`. For `limit_bias`,
// `residuals` gets the luminance of that; its raw variance; its squared difference from the raw one; and a weight that
// makes those two relative.
kernel void restore_color(DenoiseParams params, const global float4* restrict sums,
                          const global Guides* restrict guides, global float4* restrict illumination,
                          global float4* restrict residuals) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const float4 raw = sums[index];
  float3 clean =
      guides[index].emission.xyz + params.samples * illumination[index].xyz * albedo_of(guides + index, &params);
  const bool is_sky = max3(guides[index].albedo.xyz) + guides[index].albedo.w == 0;
  clean = is_sky || !isfinite(clean.x + clean.y + clean.z) ? raw.xyz : max(clean, 0.0f);
  illumination[index].xyz = clean;
  const float variance = fast_div(params.samples * raw.w - length_squared(raw.xyz), max(params.samples - 1, 1.0f));
  // Light that only rare samples find is missing from most raw pixels, and from their variance, but not from the
  // filter's. It is no bias, and taking it out would leave blotches. A small picture has too much detail to allow for
  // it.
  const float rare_light = luminance(clean) < luminance(raw.xyz)
                               ? 0
                               : 0.08f * params.width * params.height * illumination[index].w *
                                     length_squared(albedo_of(guides + index, &params));
  residuals[index] =
      (float4)(luminance(clean), max(variance, 0.0f), max(length_squared(raw.xyz - clean) - rare_light, 0.0f),
               is_sky ? 0 : fast_rcp(length_squared(clean) + 3 * square(0.1f * params.samples)));
}

// Where the denoised picture differs from the raw one by more than noise explains, the rest is the filter's bias, and
// so much of the raw picture is put back.
kernel void limit_bias(DenoiseParams params, const global float4* restrict sums,
                       const global float4* restrict residuals, global float4* restrict denoised) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const float3 raw = sums[index].xyz;
  float3 clean = denoised[index].xyz;
  if (params.samples > 1 && !params.has_alpha && residuals[index].w > 0) {
    float2 squares = FLT_MIN;
    float brightest_neighbor = 0;
#pragma unroll
    for (int y = -2; y <= 2; ++y) {
#pragma unroll
      for (int x = -2; x <= 2; ++x) {
        const float4 other = residuals[index_of(&params, nearest_within(&params, pixel + (int2)(x, y)))];
        squares += other.yz * (other.w * (1.0f / (2 + x * x + y * y)));
        if (x * x + y * y == 1 || x * x + y * y == 2) brightest_neighbor = max(brightest_neighbor, other.x);
      }
    }
    squares.x *= params.noise_share;
    if (squares.x < squares.y) clean = lerp(raw, clean, fast_div(squares.x, squares.y));
    // A firefly that had no like neighbor to blend with comes down by twice its relative variance.
    const float kept = 1 - 2 * fast_div(residuals[index].y, length_squared(raw) + FLT_MIN);
    const float ceiling = max(brightest_neighbor, kept * luminance(raw));
    if (luminance(clean) > ceiling) clean *= fast_div(ceiling, luminance(clean));
  }
  denoised[index].xyz = lerp(raw, clean, params.strength);
}

// The guides of a few samples are aliased too, and the passes above keep that. This blends each pixel with those pairs
// of opposite neighbors that are like it and like each other, which lie along an edge.
kernel void smooth_edges(DenoiseParams params, const global float4* restrict colors, global float4* restrict smoothed) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const float3 own = colors[index].xyz;
  float3 means[4];
  float distances[4], contrast = FLT_MIN;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int2 step = i == 0 ? (int2)(0, 1) : (int2)(1, i - 2);
    const float3 a = colors[index_of(&params, nearest_within(&params, pixel + step))].xyz;
    const float3 b = colors[index_of(&params, nearest_within(&params, pixel - step))].xyz;
    means[i] = 0.5f * (a + b);
    distances[i] = 22 * length_squared(a - b) + 6 * length_squared(means[i] - own);
    contrast += length_squared(a - b) + length_squared(means[i] - own);
  }
  // Alpha is not filtered, so its colors must stay where they are.
  const float strength = params.has_alpha ? 0 : fast_div(3 * params.strength, params.samples);
  float4 sum = (float4)(own, 1);
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    // Diagonal pairs are farther away. Noise makes more outliers that are too bright than too dark.
    const float weight = (i % 2 == 0 ? 1 : 0.4f) * (luminance(means[i]) < luminance(own) ? 3 : 1);
    sum += strength * weight * fast_exp2(-fast_div(distances[i], contrast)) * (float4)(means[i], 1);
  }
  smoothed[index] = (float4)(isfinite(contrast) ? sum.xyz * fast_rcp(sum.w) : own, colors[index].w);
}
