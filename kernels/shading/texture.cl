// A material at one point: its factors times its textures and vertex colors.
#include "shading/scene.cl"

// The products of the textures alone. In a scene with none they are constants, and take no registers.
typedef struct {
  float3 color, emission;
  float alpha, metallic, roughness, transmission;
} TextureValues;

typedef struct {
  const global Material* material;
  TextureValues textures;
} MaterialPoint;

INLINE float3 color_of(MaterialPoint f) { return f.material->color.xyz * f.textures.color; }
INLINE float metallic_of(MaterialPoint f) { return f.material->metallic * f.textures.metallic; }
INLINE float roughness_of(MaterialPoint f) { return f.material->roughness * f.textures.roughness; }

INLINE float transmission_weight(MaterialPoint f) {
  return f.material->transmission * f.textures.transmission * (1 - metallic_of(f));
}

INLINE float alpha_of(MaterialPoint f) {
  if (!HAS_TRANSPARENT_SHADOWS) return 1;
  const float alpha = f.material->alpha * f.textures.alpha;
  return f.material->alpha_cutoff > 0 ? step(f.material->alpha_cutoff, alpha) : alpha;
}

INLINE float3 emission_of(MaterialPoint f) {
  return HAS_EMITTERS ? f.material->emission.xyz * f.textures.emission * alpha_of(f) : 0;
}

// Wraps a texel index that is at most one bitmap out of range.
INLINE int wrap_texel(int at, int count, uchar wrap) {
  return wrap == WRAP_REPEAT ? (at < 0 ? at + count : at >= count ? at - count : at) : clamp(at, 0, count - 1);
}

// Into [0, 1]. A NaN becomes 0.
INLINE float wrap_uv(float uv, uchar wrap) {
  const float mirrored = fabs(uv - 2 * floor(0.5f * uv + 0.5f));
  return fmin(fmax(wrap == WRAP_REPEAT ? uv - floor(uv) : wrap == WRAP_MIRROR ? mirrored : uv, 0.0f), 1.0f);
}

INLINE float2 transform_uv(const global Texture* texture, float4 uvs) {
  return (float2)(dot(texture->u_row, uvs), dot(texture->v_row, uvs)) + texture->offset;
}

// Within 0.002 of sRGB's curve, and exact at both ends.
INLINE float4 srgb_to_linear(float4 c) { return c * (c * (c * 0.305306f + 0.682171f) + 0.012523f); }

// Bilinear filtering. Colors are decoded from sRGB first.
INLINE float4 sample_texture(const SceneData* scene, const global Texture* texture, float4 uvs, bool is_color) {
  if (texture->width == 0) return 1;
  const int2 size = (int2)(texture->width, texture->height);
  const float2 uv = transform_uv(texture, uvs);
  const float2 at =
      (float2)(wrap_uv(uv.x, texture->wrap_u), wrap_uv(uv.y, texture->wrap_v)) * convert_float2(size) - 0.5f;
  const float2 corner = floor(at), blend = texture->is_nearest ? step(0.5f, at - corner) : at - corner;
  float4 sum = 0;
  for (int i = 0; i < 4; ++i) {
    const int column = wrap_texel(convert_int(corner.x) + i % 2, size.x, texture->wrap_u);
    const int row = wrap_texel(convert_int(corner.y) + i / 2, size.y, texture->wrap_v);
    const float4 texel =
        convert_float4(scene->texture_texels[texture->first_texel + row * size.x + column]) * (1.0f / 255);
    sum +=
        (i % 2 ? blend.x : 1 - blend.x) * (i / 2 ? blend.y : 1 - blend.y) * (is_color ? srgb_to_linear(texel) : texel);
  }
  return sum;
}

INLINE float sample_channel(const SceneData* scene, const global Texture* texture, float4 uvs) {
  const float4 texel = sample_texture(scene, texture, uvs, false);
  return texture->channel < 2 ? (texture->channel == 0 ? texel.x : texel.y) : texture->channel == 2 ? texel.z : texel.w;
}

INLINE float4 interpolated(const global float4* corners, uint triangle, float3 weights) {
  corners += 3 * triangle;
  return weights.x * corners[0] + weights.y * corners[1] + weights.z * corners[2];
}

INLINE MaterialPoint material_at(const SceneData* scene, Ray ray, Hit hit) {
  MaterialPoint material_point = {scene->materials + surface_material(&scene->geometry, hit),
                                  {(float3)(1), (float3)(1), 1, 1, 1, 1}};
  const global Material* material = material_point.material;
  if (!HAS_TEXTURES || !is_on_mesh(hit) || (material->first_texture == NO_INDEX && !material->has_vertex_colors)) {
    return material_point;
  }
  const float3 weights = barycentrics(scene->geometry.triangles + hit.triangle,
                                      ray_to_local(scene->geometry.instances[hit.instance].frame, ray));
  if (material->has_vertex_colors)
    material_point.textures.color = interpolated(scene->vertex_colors, hit.triangle, weights).xyz;
  if (material->first_texture == NO_INDEX) return material_point;

  const global Texture* maps = scene->textures + material->first_texture;
  const float4 uvs = interpolated(scene->vertex_uvs, hit.triangle, weights);
  material_point.textures.color *= sample_texture(scene, maps + MAP_COLOR, uvs, true).xyz;
  material_point.textures.emission = sample_texture(scene, maps + MAP_EMISSION, uvs, true).xyz;
  material_point.textures.alpha = sample_channel(scene, maps + MAP_ALPHA, uvs);
  material_point.textures.metallic = sample_channel(scene, maps + MAP_METALLIC, uvs);
  material_point.textures.roughness = sample_channel(scene, maps + MAP_ROUGHNESS, uvs);
  material_point.textures.transmission = sample_channel(scene, maps + MAP_TRANSMISSION, uvs);
  return material_point;
}

// Tangent-space normal mapping: red runs along the bitmap's rows, and green up its columns.
INLINE void apply_normal_map(const SceneData* scene, Ray ray, Hit hit, SurfacePoint* surface) {
  const global Material* material = scene->materials + surface->material;
  if (!HAS_TEXTURES || !is_on_mesh(hit) || material->first_texture == NO_INDEX) return;
  const global Texture* map = scene->textures + material->first_texture + MAP_NORMAL;
  if (map->width == 0) return;

  const LocalFrame frame = scene->geometry.instances[hit.instance].frame;
  const global Triangle* triangle = scene->geometry.triangles + hit.triangle;
  const global float4* uvs = scene->vertex_uvs + 3 * hit.triangle;
  const float2 p = transform_uv(map, uvs[1]) - transform_uv(map, uvs[0]);
  const float2 q = transform_uv(map, uvs[2]) - transform_uv(map, uvs[0]);
  const float3 a = vector_to_world(frame, (triangle->corners[1] - triangle->corners[0]).xyz);
  const float3 b = vector_to_world(frame, (triangle->corners[2] - triangle->corners[0]).xyz);
  const float handedness = sign(p.x * q.y - p.y * q.x);
  const float3 tangent = handedness * (q.y * a - p.y * b), up = handedness * (q.x * a - p.x * b);

  const float3 normal = surface->shading_normal, red = normalized(tangent - dot3(tangent, normal) * normal);
  const float3 weights = barycentrics(triangle, ray_to_local(frame, ray));
  const float3 tilt =
      2 * sample_texture(scene, map, interpolated(scene->vertex_uvs, hit.triangle, weights), false).xyz - 1;
  // The perturbation flips on a back face.
  const float depth =
      is_entering(&scene->geometry, ray.direction, hit) ? material->normal_scale : -material->normal_scale;
  const float3 tilted =
      normalized(depth * (tilt.x * red + tilt.y * face_forward(cross(normal, red), up)) + tilt.z * normal);
  if (dot3(tilted, ray.direction) < 0) surface->shading_normal = tilted;
}
