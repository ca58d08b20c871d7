// Texture filtering: anisotropic and trilinear, over the footprint of a ray cone.
#include "shading/scene.cl"

enum { MAX_ANISOTROPY = 8 };

// Both sets of UVs at a hit, and how they change across the ray cone, along two axes at right angles to the ray.
typedef struct {
  float4 uvs, dx, dy;
} UvFootprint;

// Wraps a texel index that is at most one bitmap out of range.
INLINE int wrap_texel(int at, int count, uchar wrap) {
  return wrap == WRAP_REPEAT ? (at < 0 ? at + count : at >= count ? at - count : at) : clamp(at, 0, count - 1);
}

// Into [0, 1]. A NaN becomes 0.
INLINE float wrap_uv(float uv, uchar wrap) {
  const float mirrored = fabs(uv - 2 * floor(0.5f * uv + 0.5f));
  return fmin(fmax(wrap == WRAP_REPEAT ? uv - floor(uv) : wrap == WRAP_MIRROR ? mirrored : uv, 0.0f), 1.0f);
}

INLINE bool is_past_border(float uv, uchar wrap) { return HAS_DECALS && wrap == WRAP_BORDER && fabs(uv - 0.5f) > 0.5f; }

// Without the offset.
INLINE float2 transform_uv(const global Texture* texture, float4 uvs) {
  return (float2)(dot(texture->u_row, uvs), dot(texture->v_row, uvs));
}

// Within 0.002 of sRGB's curve, and exact at both ends.
INLINE float3 srgb_to_linear(float3 c) { return c * (c * (c * 0.305306f + 0.682171f) + 0.012523f); }

// Of one mipmap level. Colors are decoded from sRGB first.
INLINE float4 sample_bilinear(const global Texture* texture, const global uchar4* texels, int2 size, float2 uv,
                              bool is_nearest) {
  const float2 at =
      (float2)(wrap_uv(uv.x, texture->wrap_u), wrap_uv(uv.y, texture->wrap_v)) * convert_float2(size) - 0.5f;
  const float2 corner = floor(at), blend = is_nearest ? step(0.5f, at - corner) : at - corner;
  float4 sum = 0;
  for (int i = 0; i < 4; ++i) {
    const int column = wrap_texel(convert_int(corner.x) + i % 2, size.x, texture->wrap_u);
    const int row = wrap_texel(convert_int(corner.y) + i / 2, size.y, texture->wrap_v);
    float4 texel = convert_float4(texels[row * size.x + column]) * (1.0f / 255);
    if (texture->is_srgb) texel.xyz = srgb_to_linear(texel.xyz);
    sum += (i % 2 ? blend.x : 1 - blend.x) * (i / 2 ? blend.y : 1 - blend.y) * texel;
  }
  if (is_past_border(uv.x, texture->wrap_u) || is_past_border(uv.y, texture->wrap_v)) sum.w = 0;
  return sum;
}

// The ellipse that `dx` and `dy` span: xy is its major axis, and z the length of its minor one.
INLINE float3 ellipse_axes(float2 dx, float2 dy) {
  const float2 squares = dx * dx + dy * dy;
  const float mixed = dx.x * dx.y + dy.x * dy.y, difference = 0.5f * (squares.x - squares.y);
  const float mean = 0.5f * (squares.x + squares.y), spread = fast_sqrt(square(difference) + square(mixed));
  const float2 major = difference > 0 ? (float2)(spread + difference, mixed) : (float2)(mixed, spread - difference);
  const float3 axes = (float3)(major * fast_sqrt(fast_div(mean + spread, max(dot(major, major), 1e-20f))),
                               fast_sqrt(max(mean - spread, 0.0f)));
  return spread < 1e15f ? axes : 0;
}

// Several trilinear taps along the footprint's major axis (McCormack et al. 1999).
INLINE float4 sample_texture(const SceneData* scene, const global Texture* texture, UvFootprint footprint) {
  int2 size = (int2)(texture->width, texture->height);
  const float2 scale = convert_float2(size), uv = transform_uv(texture, footprint.uvs) + texture->offset;
  const float3 axes =
      ellipse_axes(scale * transform_uv(texture, footprint.dx), scale * transform_uv(texture, footprint.dy));
  const float major = fast_sqrt(square(axes.x) + square(axes.y));
  const float taps = clamp(floor(fast_div(major, max(axes.z, 1.0f)) + 0.75f), 1.0f, (float)MAX_ANISOTROPY);
  const float2 stride = axes.xy * (float2)(fast_rcp(taps * scale.x), fast_rcp(taps * scale.y));
  const float width = max(max(axes.z, fast_div(major, taps)), 1.0f);
  const float level = clamp(log2(width), 0.0f, (float)(31 - clz(max(size.x, size.y))));

  const global uchar4* texels = scene->texture_texels + texture->first_texel;
  float4 sum = 0;
#pragma unroll 1
  for (float at = 0; at < level + 1; ++at) {
    const float weight = (1 - fabs(at - level)) * fast_rcp(taps);
#pragma unroll 1
    for (float tap = 0.5f; weight > 0 && tap < taps; ++tap) {
      sum += weight *
             sample_bilinear(texture, texels, size, uv + (tap - 0.5f * taps) * stride, texture->is_nearest && at == 0);
    }
    texels = at == 0 ? scene->texture_texels + texture->first_mipmap_texel : texels + size.x * size.y;
    size = max(size / 2, 1);
  }
  return sum;
}

INLINE float channel_of(float4 texel, uchar channel) {
  return channel < 2 ? (channel == 0 ? texel.x : texel.y) : channel == 2 ? texel.z : texel.w;
}
