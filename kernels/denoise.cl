// The denoiser: spatiotemporal variance-guided filtering (SVGF, Schied et al. 2017).
//
// It filters demodulated illumination: emission is subtracted and albedo divided out, so emitters and textures stay
// sharp. The passes, in order: describe_pixels (G-buffer), recall_history (reprojection), blend_history (temporal
// accumulation), estimate_variance, smooth_light (à-trous filter) at doubling strides, and restore_color
// (remodulation).
#include "film/reprojection.cl"

#define MIN_ALBEDO 0.02f
#define LUMINANCE_SIGMA 2.5f  // Pixels blend if their luminances lie within about this many standard errors.
#define EDGE_PIXEL_WEIGHT \
  0.1f  // Weakens edge stopping at an edge pixel, which matches no neighbor and would stay noisy.
#define VARIANCE_CORRELATION \
  1.3f  // Blended pixels share samples, so their variance falls this much less than if they did not.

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

// Builds the G-buffer. `illumination` gets the mean illumination, and in w the second moment of its luminance.
kernel void describe_pixels(DenoiseParams params, const global float4* restrict sums,
                            const global Guides* restrict guides, global GBufferSample* restrict gbuffer,
                            global float4* restrict illumination) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const global Guides* guide = guides + index;
  const float fraction = fast_rcp(params.samples),
              depth = guide->albedo.w > 0 ? fast_div(guide->normal.w, guide->albedo.w) : 0;
  gbuffer[index] =
      pack_gbuffer(unproject(&params.camera, convert_float2(pixel) + 0.5f, depth), guide->normal.xyz * fraction);

  const float albedo = luminance(albedo_of(guide, &params));
  const float4 mean = sums[index] * fraction;
  const float3 light = demodulate(albedo_of(guide, &params), max(mean.xyz - guide->emission.xyz * fraction, 0.0f));
  const float spread = guide->emission.x + guide->emission.y + guide->emission.z > 0
                           ? 0
                           : max(mean.w - square(luminance(mean.xyz)), 0.0f);
  const float4 moments = (float4)(light, square(luminance(light)) + fast_div(spread, square(albedo)));
  illumination[index] = isfinite(moments.w) ? moments : 0;
}

// The variance of each pixel's mean, from its neighborhood. It takes the lesser of two overestimates: the sample
// variance, which ignores stratification, and the spatial variance, which includes image detail.
kernel void estimate_variance(DenoiseParams params, const global GBufferSample* restrict gbuffer,
                              const global float4* restrict history, const global float* restrict counts,
                              global float4* restrict illumination) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const EdgeStop center = edge_stop_from(&params, gbuffer[index]);
  float4 sum = 0;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) {
      const int other = index_of(&params, nearest_within(&params, pixel + (int2)(x, y)));
      const float4 moments = history[other];
      const float mean = luminance(moments.xyz),
                  weight = approx_exp2(-geometry_distance(&center, gbuffer[other])) + 1e-3f;
      sum += weight * (float4)(mean, square(mean), moments.w, 1);
    }
  }
  sum *= fast_rcp(sum.w);
  const float spatial_variance = sum.y - square(sum.x), variance_of_mean = fast_div(sum.z - sum.y, counts[index] - 1);
  // A firefly's standard error is taken to be its excess over its neighbors.
  const float firefly = square(max(luminance(history[index].xyz) - sum.x, 0.0f));
  illumination[index] =
      (float4)(history[index].xyz,
               max(counts[index] < 3 ? spatial_variance : min(spatial_variance, variance_of_mean), firefly));
}

// One level of the edge-avoiding à-trous wavelet transform (Dammertz et al. 2010). w is the variance.
kernel void smooth_light(DenoiseParams params, int stride, const global GBufferSample* restrict gbuffer,
                         const global float4* restrict illumination, global float4* restrict smoothed) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const EdgeStop center = edge_stop_from(&params, gbuffer[index]);
  const float geometry_weight = is_on_edge(gbuffer[index]) ? EDGE_PIXEL_WEIGHT : 1;
  const float4 own = illumination[index];
  float4 sum = own;
  float total = 1;
#pragma unroll
  for (int y = -1; y <= 1; ++y) {
#pragma unroll
    for (int x = -1; x <= 1; ++x) {
      if (x == 0 && y == 0) continue;
      const int2 at = pixel + stride * (int2)(x, y);
      const int other = is_within(&params, at) ? index_of(&params, at) : index;
      const float4 light = illumination[other];
      // Using both variances makes the weight symmetric, so a firefly's energy is spread out rather than lost.
      const float luminance_distance = fast_div(square(luminance(light.xyz) - luminance(own.xyz)),
                                                square(LUMINANCE_SIGMA) * (own.w + light.w) + FLT_MIN);
      const float weight = other == index ? 0
                                          : approx_exp2(-(x * x + y * y) - luminance_distance -
                                                        geometry_weight * geometry_distance(&center, gbuffer[other]));
      sum += (float4)(weight * light.xyz, square(weight) * light.w);
      total += weight;
    }
  }
  const float fraction = fast_rcp(total);
  smoothed[index] = (float4)(sum.xyz * fraction, sum.w * square(fraction) * VARIANCE_CORRELATION);
}

// Multiplies the albedo back in and adds the emission: `illumination` becomes a denoised `sums`.
kernel void restore_color(DenoiseParams params, const global float4* restrict sums,
                          const global Guides* restrict guides, global float4* restrict illumination) {
  const int2 pixel = convert_int2(work_item_pixel(params.width));
  if (!is_within(&params, pixel)) return;
  const int index = index_of(&params, pixel);
  const float3 raw = sums[index].xyz;
  const float3 clean =
      guides[index].emission.xyz + params.samples * illumination[index].xyz * albedo_of(guides + index, &params);
  const bool is_sky = max3(guides[index].albedo.xyz) + guides[index].albedo.w == 0;
  illumination[index].xyz = is_sky || !isfinite(clean.x + clean.y + clean.z) ? raw : lerp(raw, clean, params.strength);
}
