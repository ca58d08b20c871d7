// The denoiser's program, after spatiotemporal variance-guided filtering (Schied et al. 2017).
//
// It filters the light that reaches each surface. What the surface emits is set aside and its albedo divided out, so
// lamps and textures stay sharp. In order: describe_pixels, recall_history, blend_history, estimate_variance,
// smooth_light at doubling strides, and restore_color.
#include "film/reprojection.cl"

#define DARKEST_ALBEDO 0.02f
#define LIGHT_SIGMA 2.5f  // Pixels blend if their luminances lie within about this many standard errors.
#define EDGE_RIGOR 0.1f   // A pixel on an edge is like none of its neighbors, and would keep its noise.
#define OVERLAP 1.3f      // Blended pixels share samples, so their variance falls this much less than if they did not.

INLINE float3 albedo_of(const global Guides* guides, const Shot* shot) {
  const float3 albedo = guides->albedo.xyz * reciprocal(shot->samples);
  return albedo + max(DARKEST_ALBEDO - max3(albedo), 0.0f);
}

// A pure red surface tells nothing of the blue light that its neighbors will want from it. That is taken to be gray.
INLINE float3 light_on(float3 albedo, float3 reflected) {
  const float3 blind = max(DARKEST_ALBEDO * max3(albedo) - albedo, 0.0f);
  return approx_divide(reflected + blind * quotient(dot3(reflected, 1), dot3(albedo, 1)), albedo + blind);
}

// `lights` gets the mean of the light, and in w that of its luminance squared.
kernel void describe_pixels(Shot shot, const global float4* restrict sums, const global Guides* restrict guides,
                            global Patch* restrict patches, global float4* restrict lights) {
  const int2 pixel = convert_int2(own_pixel(shot.width));
  if (!is_within(&shot, pixel)) return;
  const int index = index_of(&shot, pixel);
  const global Guides* guide = guides + index;
  const float share = reciprocal(shot.samples),
              depth = guide->albedo.w > 0 ? quotient(guide->normal.w, guide->albedo.w) : 0;
  patches[index] = patch_of(offset_at(&shot.camera, convert_float2(pixel) + 0.5f, depth), guide->normal.xyz * share);

  const float albedo = luminance(albedo_of(guide, &shot));
  const float4 mean = sums[index] * share;
  const float3 light = light_on(albedo_of(guide, &shot), max(mean.xyz - guide->emission.xyz * share, 0.0f));
  const float spread = guide->emission.x + guide->emission.y + guide->emission.z > 0
                           ? 0
                           : max(mean.w - square(luminance(mean.xyz)), 0.0f);
  const float4 moments = (float4)(light, square(luminance(light)) + quotient(spread, square(albedo)));
  lights[index] = isfinite(moments.w) ? moments : 0;
}

// The variance of each pixel's mean, from its neighborhood. Two estimates both tend to be too high: the spread of a
// pixel's samples, which are better than independent, and that between pixels, which includes the picture itself.
kernel void estimate_variance(Shot shot, const global Patch* restrict patches, const global float4* restrict history,
                              const global float* restrict counts, global float4* restrict lights) {
  const int2 pixel = convert_int2(own_pixel(shot.width));
  if (!is_within(&shot, pixel)) return;
  const int index = index_of(&shot, pixel);
  const Outlook outlook = outlook_from(&shot, patches[index]);
  float4 sum = 0;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) {
      const int other = index_of(&shot, nearest_within(&shot, pixel + (int2)(x, y)));
      const float4 moments = history[other];
      const float mean = luminance(moments.xyz), weight = approx_exp2(-unlikeness(&outlook, patches[other])) + 1e-3f;
      sum += weight * (float4)(mean, square(mean), moments.w, 1);
    }
  }
  sum *= reciprocal(sum.w);
  const float between = sum.y - square(sum.x), within = quotient(sum.z - sum.y, counts[index] - 1);
  // A speck is as uncertain as it is bright.
  const float speck = square(max(luminance(history[index].xyz) - sum.x, 0.0f));
  lights[index] = (float4)(history[index].xyz, max(counts[index] < 3 ? between : min(between, within), speck));
}

// One level of the à-trous wavelet transform, which stops at edges (Dammertz et al. 2010). w is the variance.
kernel void smooth_light(Shot shot, int stride, const global Patch* restrict patches,
                         const global float4* restrict lights, global float4* restrict smoothed) {
  const int2 pixel = convert_int2(own_pixel(shot.width));
  if (!is_within(&shot, pixel)) return;
  const int index = index_of(&shot, pixel);
  const Outlook outlook = outlook_from(&shot, patches[index]);
  const float rigor = is_on_edge(patches[index]) ? EDGE_RIGOR : 1;
  const float4 own = lights[index];
  float4 sum = own;
  float total = 1;
#pragma unroll
  for (int y = -1; y <= 1; ++y) {
#pragma unroll
    for (int x = -1; x <= 1; ++x) {
      if (x == 0 && y == 0) continue;
      const int2 at = pixel + stride * (int2)(x, y);
      const int other = is_within(&shot, at) ? index_of(&shot, at) : index;
      const float4 light = lights[other];
      // With both variances the weight is the same both ways, so a bright speck is spread out rather than lost.
      const float surprise = quotient(square(luminance(light.xyz) - luminance(own.xyz)),
                                      square(LIGHT_SIGMA) * (own.w + light.w) + FLT_MIN);
      const float weight =
          other == index ? 0 : approx_exp2(-(x * x + y * y) - surprise - rigor * unlikeness(&outlook, patches[other]));
      sum += (float4)(weight * light.xyz, square(weight) * light.w);
      total += weight;
    }
  }
  const float share = reciprocal(total);
  smoothed[index] = (float4)(sum.xyz * share, sum.w * square(share) * OVERLAP);
}

// `lights` becomes what `sums` would be without its noise.
kernel void restore_color(Shot shot, const global float4* restrict sums, const global Guides* restrict guides,
                          global float4* restrict lights) {
  const int2 pixel = convert_int2(own_pixel(shot.width));
  if (!is_within(&shot, pixel)) return;
  const int index = index_of(&shot, pixel);
  const float3 raw = sums[index].xyz;
  const float3 clean = guides[index].emission.xyz + shot.samples * lights[index].xyz * albedo_of(guides + index, &shot);
  const bool is_sky = max3(guides[index].albedo.xyz) + guides[index].albedo.w == 0;
  lights[index].xyz = is_sky || !isfinite(clean.x + clean.y + clean.z) ? raw : lerp(raw, clean, shot.strength);
}
