// Sums a sparse square of texels. The host defines FROM_IMAGE as 0 or 1.
enum { TAPS = 4, TAP_STRIDE = 5 };

#if FROM_IMAGE
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#define SOURCE read_only image2d_t
#define TEXEL(at) read_imagef(source, nearest, at)
#else
#define SOURCE const global float4* restrict
#define TEXEL(at) source[at.y * side + at.x]
#endif

// `side` is a power of two.
kernel void gather(SOURCE source, int side, global float4* restrict sums) {
  const int2 own = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int tap = 0; tap < TAPS * TAPS; ++tap) {
    const int2 at = (own + TAP_STRIDE * (int2)(tap % TAPS, tap / TAPS)) & (side - 1);
    sum += TEXEL(at);
  }
  sums[own.y * side + own.x] = sum;
}
