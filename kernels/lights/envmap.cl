// The environment map: lookup and importance sampling. Images are made for Y up: world (x, y, z) looks up (x, z, -y).
#include "shading/scene.cl"
#include "util/sampler.cl"

// Where a direction falls: s and t in [0, 1], and the face.
INLINE float3 cubemap_coordinates(float3 world) {
  const float3 d = (float3)(world.x, world.z, -world.y), size = fabs(d);
  float3 uv;
  if (size.x >= size.y && size.x >= size.z) {
    uv = d.x > 0 ? (float3)(-d.z, -d.y, 0) : (float3)(d.z, -d.y, 1);
  } else if (size.y >= size.z) {
    uv = d.y > 0 ? (float3)(d.x, d.z, 2) : (float3)(d.x, -d.z, 3);
  } else {
    uv = d.z > 0 ? (float3)(d.x, -d.y, 4) : (float3)(-d.x, -d.y, 5);
  }
  return (float3)(uv.xy * fast_div(0.5f, max3(size)) + 0.5f, uv.z);
}

INLINE float3 panorama_coordinates(float3 d) {
  return (float3)(0.5f + 0.5f * M_1_PI_F * fast_atan2(d.x, d.y), M_1_PI_F * polar_angle(d), 0);
}

// NVIDIA's compiler would load the halves from global memory one by one.
INLINE float4 envmap_texel(const SceneData* scene, int index) {
  const uint2 bits = ((const global uint2*)scene->envmap_texels)[index];
  return vloada_half4(0, (const half*)&bits);
}

INLINE float3 environment_radiance(const SceneData* scene, float3 direction) {
  const global Environment* environment = scene->environment;
  const bool is_cubemap = environment->is_cubemap;
  const int width = environment->width, height = is_cubemap ? width : environment->height;
  if (!is_cubemap && width * height == 1) return environment->irradiance_sh[0].xyz;

  const float3 uv = is_cubemap ? cubemap_coordinates(direction) : panorama_coordinates(direction);
  const float2 texel = uv.xy * (float2)(width, height) - 0.5f, corner = floor(texel), blend = texel - corner;
  const int2 rows = clamp(convert_int(corner.y) + (int2)(0, 1), 0, height - 1);
  int2 columns = convert_int(corner.x) + (int2)(0, 1);
  if (!is_cubemap) columns = (int2)(columns.x < 0 ? width - 1 : columns.x, columns.y >= width ? 0 : columns.y);
  columns = clamp(columns, 0, width - 1);

  const int2 starts = (int)environment->first_texel + (convert_int(uv.z) * height + rows) * width;
  const float4 upper =
      lerp(envmap_texel(scene, starts.x + columns.x), envmap_texel(scene, starts.x + columns.y), blend.x);
  const float4 lower =
      lerp(envmap_texel(scene, starts.y + columns.x), envmap_texel(scene, starts.y + columns.y), blend.x);
  return environment->scale * lerp(upper, lower, blend.y).xyz;
}

// By solid angle, of `sample_environment`.
INLINE float environment_pdf(const SceneData* scene, float3 direction) {
  const global Environment* environment = scene->environment;
  if (environment->cdf_size == 0) return 0;
  const bool is_cubemap = environment->is_cubemap;
  const int2 size = (int2)(environment->width, is_cubemap ? environment->width : environment->height);
  const float3 uv = is_cubemap ? cubemap_coordinates(direction) : panorama_coordinates(direction);
  const int2 texel = clamp(convert_int2(uv.xy * convert_float2(size)), (int2)(0), size - 1);
  const int index = environment->first_texel + (convert_int(uv.z) * size.y + texel.y) * size.x + texel.x;
  const float distance = is_cubemap ? fast_rcp(max_abs(direction)) : 1;
  return environment->density * envmap_texel(scene, index).w * distance * square(distance);
}

// The reverse of `cubemap_coordinates`, for s and t in [-1, 1].
INLINE float3 cubemap_direction(uint face, float s, float t) {
  const float side = face % 2 ? -1 : 1;
  const float3 d = face < 2   ? (float3)(side, -t, -side * s)
                   : face < 4 ? (float3)(s, side, side * t)
                              : (float3)(side * s, -t, side);
  return normalized((float3)(d.x, -d.z, d.y));
}

INLINE float3 sample_environment(const SceneData* scene, float2 u) {
  const global Environment* environment = scene->environment;
  const global CdfEntry* first = scene->envmap_cdf + environment->first_cdf_entry;
  uint at = 0;
  for (uint count = environment->cdf_size; count > 1; count -= count / 2) {
    if (first[at + count / 2 - 1].cdf <= u.x) at += count / 2;
  }
  const float below = at == 0 ? 0 : first[at - 1].cdf, width = environment->width;
  const uint row = first[at].texel / environment->width, column = first[at].texel % environment->width;
  const float across = fast_div(column + fast_div(u.x - below, first[at].cdf - below), width);
  if (environment->is_cubemap) {
    return cubemap_direction(row / environment->width, 2 * across - 1,
                             2 * fast_div(row % environment->width + u.y, width) - 1);
  }
  const float2 edges = approx_sin(fast_div(M_PI_2_F, environment->height) * (float2)(row, row + 1));
  return spherical_direction(2 * lerp(square(edges.x), square(edges.y), u.y), across).yxz;
}

// Unshadowed irradiance over pi, from spherical harmonics (Ramamoorthi and Hanrahan 2001).
INLINE float3 environment_irradiance(const global Environment* environment, float3 n) {
  const global float4* c = environment->irradiance_sh;
  const float4 sum = c[0] + c[1] * n.x + c[2] * n.y + c[3] * n.z + c[4] * (n.x * n.y) + c[5] * (n.y * n.z) +
                     c[6] * (n.z * n.x) + c[7] * (n.x * n.x - n.y * n.y) + c[8] * (3 * n.z * n.z - 1);
  return max(sum.xyz, 0.0f);
}
