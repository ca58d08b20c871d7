// A material at one point: its factors times its textures and vertex colors.
#include "shading/texture.cl"

// The products of the textures alone. In a scene with none they are constants, and take no registers.
typedef struct {
  float3 color, emission, specular_color, sheen;
  float3 normal, clearcoat_normal;  // In tangent space.
  float alpha, metallic, roughness, transmission, specular, clearcoat, clearcoat_roughness, sheen_roughness, occlusion;
} TextureValues;

typedef struct {
  const global Material* material;
  TextureValues textures;
} MaterialPoint;

// Sets of textures. A random walk finds occlusion for itself.
enum { ALL_MAPS = (1 << MAP_COUNT) - 1, PHYSICAL_MAPS = ALL_MAPS & ~(1 << MAP_OCCLUSION) };

INLINE float3 color_of(const MaterialPoint* f) { return f->material->color.xyz * f->textures.color; }
INLINE float metallic_of(const MaterialPoint* f) { return f->material->metallic * f->textures.metallic; }
INLINE float roughness_of(const MaterialPoint* f) { return f->material->roughness * f->textures.roughness; }
INLINE float specular_of(const MaterialPoint* f) { return f->material->specular * f->textures.specular; }

INLINE float occlusion_of(const MaterialPoint* f) {
  return HAS_TEXTURES ? lerp(1.0f, f->textures.occlusion, f->material->specular_color.w) : 1;
}

INLINE float transmission_weight(const MaterialPoint* f) {
  return f->material->transmission * f->textures.transmission * (1 - metallic_of(f));
}

INLINE float alpha_of(const MaterialPoint* f) {
  if (!HAS_TRANSPARENT_SHADOWS) return 1;
  const float alpha = f->material->alpha * f->textures.alpha;
  return f->material->alpha_cutoff > 0 ? step(f->material->alpha_cutoff, alpha) : alpha;
}

INLINE float3 emission_of(const MaterialPoint* f) {
  return HAS_EMITTERS ? f->material->emission.xyz * f->textures.emission * alpha_of(f) : 0;
}

INLINE float4 interpolated(const global float4* corners, uint triangle, float3 weights) {
  corners += 3 * triangle;
  return weights.x * corners[0] + weights.y * corners[1] + weights.z * corners[2];
}

// Two edges of the hit's triangle from its first corner, in world space and in both sets of UVs.
typedef struct {
  float3 a, b;
  float4 uvs_a, uvs_b;
} TriangleEdges;

INLINE TriangleEdges triangle_edges(const SceneData* scene, Hit hit) {
  const global float4* corners = scene->geometry.triangles[hit.triangle].corners;
  const global float4* uvs = scene->vertex_uvs + 3 * hit.triangle;
  const TriangleEdges edges = {vector_from_triangle(&scene->geometry, hit, (corners[1] - corners[0]).xyz),
                               vector_from_triangle(&scene->geometry, hit, (corners[2] - corners[0]).xyz),
                               uvs[1] - uvs[0], uvs[2] - uvs[0]};
  return edges;
}

// Ray cones (Akenine-Moller et al. 2021). The gradients of the barycentric coordinates are Moller and Trumbore's.
INLINE UvFootprint uv_footprint(const SceneData* scene, float3 direction, Hit hit, float3 weights, float cone_width) {
  const TriangleEdges edges = triangle_edges(scene, hit);
  const Basis across = orthonormal_basis(direction);
  const float3 a = to_local(across, edges.a), b = to_local(across, edges.b);
  const float scale = fast_div(cone_width, a.x * b.y - a.y * b.x);
  const UvFootprint footprint = {interpolated(scene->vertex_uvs, hit.triangle, weights),
                                 scale * (b.y * edges.uvs_a - a.y * edges.uvs_b),
                                 scale * (a.x * edges.uvs_b - b.x * edges.uvs_a)};
  return footprint;
}

INLINE void apply_texel(TextureValues* values, uint map, const global Texture* texture, float4 texel) {
  const float value = channel_of(texel, texture->channel);
  if (HAS_DECALS && texture->covers) {
    // It is opaque paint.
    values->color = lerp(values->color, texel.xyz, texel.w);
    values->metallic *= 1 - texel.w;
    values->transmission *= 1 - texel.w;
  } else if (map == MAP_COLOR || map == MAP_DECAL) {
    values->color *= texel.xyz;
  }
  if (map == MAP_ALPHA) values->alpha *= value;
  if (map == MAP_METALLIC) values->metallic *= value;
  if (map == MAP_ROUGHNESS) values->roughness = value;
  if (map == MAP_TRANSMISSION) values->transmission *= value;
  if (map == MAP_EMISSION) values->emission *= texel.xyz;
  if (map == MAP_NORMAL) values->normal = 2 * texel.xyz - 1;
  if (map == MAP_OCCLUSION) values->occlusion = value;
  if (HAS_SPECULAR_COLOR && map == MAP_SPECULAR) values->specular = value;
  if (HAS_SPECULAR_COLOR && map == MAP_SPECULAR_COLOR) values->specular_color = texel.xyz;
  if (HAS_CLEARCOAT && map == MAP_CLEARCOAT) values->clearcoat = value;
  if (HAS_CLEARCOAT && map == MAP_CLEARCOAT_ROUGHNESS) values->clearcoat_roughness = value;
  if (HAS_CLEARCOAT && map == MAP_CLEARCOAT_NORMAL) values->clearcoat_normal = 2 * texel.xyz - 1;
  if (HAS_SHEEN && map == MAP_SHEEN) values->sheen = texel.xyz;
  if (HAS_SHEEN && map == MAP_SHEEN_ROUGHNESS) values->sheen_roughness = value;
}

// Only the textures whose bits are in `wanted_maps` are read. A cone of no width reads them unfiltered.
INLINE void load_material(const SceneData* scene, Ray ray, Hit hit, float cone_width, uint wanted_maps,
                          MaterialPoint* point) {
  const global Material* material = point->material = scene->materials + surface_material(&scene->geometry, hit);
  TextureValues* values = &point->textures;
  values->color = values->emission = values->specular_color = values->sheen = 1;
  values->normal = values->clearcoat_normal = (float3)(0, 0, 1);
  values->alpha = values->metallic = values->roughness = values->transmission = values->specular = values->occlusion =
      1;
  values->clearcoat = values->clearcoat_roughness = values->sheen_roughness = 1;
  if (!HAS_TEXTURES || (material->maps | material->vertex_colors) == 0 || !has_own_look(&scene->geometry, hit)) return;
  const float3 weights =
      barycentrics(scene->geometry.triangles + hit.triangle, ray_to_triangle(&scene->geometry, hit, ray));
  if (material->vertex_colors) {
    const float4 color = interpolated(scene->vertex_colors, hit.triangle, weights);
    if (material->vertex_colors & VERTEX_COLOR) values->color = color.xyz;
    if (material->vertex_colors & VERTEX_EMISSION) values->emission = color.xyz;
    if (material->vertex_colors & VERTEX_ALPHA) values->alpha = color.w;
  }
  if (material->maps == 0) return;

  const UvFootprint footprint = uv_footprint(scene, ray.direction, hit, weights, cone_width);
  // One loop, so that there is one inlined copy of the filter.
#pragma unroll 1
  for (uint left = material->maps & wanted_maps; left != 0; left &= left - 1) {
    const uint map = 31 - clz(left & -left);
    const global Texture* texture = scene->textures + material->first_texture + map;
    UvFootprint own = footprint;
    // A filtered mask would thin out with distance, and disagree with its shadow.
    if (map == MAP_ALPHA && material->alpha_cutoff > 0) own.dx = own.dy = 0;
    apply_texel(values, map, texture, sample_texture(scene, texture, own));
  }
}

// Tangent-space normal mapping: red runs along the bitmap's rows, and green up its columns. Returns `normal` if the
// material has no such map.
INLINE float3 mapped_normal(const SceneData* scene, Ray ray, Hit hit, const global Material* material, uint map,
                            float3 tilt, float scale, float3 normal) {
  if (!HAS_TEXTURES || !(material->maps >> map & 1) || !has_own_look(&scene->geometry, hit)) return normal;
  const global Texture* texture = scene->textures + material->first_texture + map;
  const TriangleEdges edges = triangle_edges(scene, hit);
  const float2 p = transform_uv(texture, edges.uvs_a), q = transform_uv(texture, edges.uvs_b);
  const float handedness = sign(p.x * q.y - p.y * q.x);
  const float3 tangent = handedness * (q.y * edges.a - p.y * edges.b),
               up = handedness * (q.x * edges.a - p.x * edges.b);
  const float3 red = normalized(tangent - dot3(tangent, normal) * normal);
  // The perturbation flips on a back face.
  const float depth = is_entering(&scene->geometry, ray.direction, hit) ? scale : -scale;
  const float3 tilted =
      normalized(depth * (tilt.x * red + tilt.y * face_forward(cross(normal, red), up)) + tilt.z * normal);
  return dot3(tilted, ray.direction) < 0 ? tilted : normal;
}
