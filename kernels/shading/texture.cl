// What a material is like at one point: its factors, times its textures and the colors of a mesh's corners.
#include "shading/scene.cl"

// The products of the textures alone. In a scene with none they are constants, and take no registers.
typedef struct {
  float3 color, emission;
  float alpha, metallic, roughness, transmission;
} Pattern;

typedef struct {
  const global Material* material;
  Pattern pattern;
} Finish;

INLINE float3 color_of(Finish f) { return f.material->color.xyz * f.pattern.color; }
INLINE float metallic_of(Finish f) { return f.material->metallic * f.pattern.metallic; }
INLINE float roughness_of(Finish f) { return f.material->roughness * f.pattern.roughness; }

INLINE float glass_share(Finish f) { return f.material->transmission * f.pattern.transmission * (1 - metallic_of(f)); }

INLINE float alpha_of(Finish f) {
  if (!HAS_VEILS) return 1;
  const float alpha = f.material->alpha * f.pattern.alpha;
  return f.material->alpha_cutoff > 0 ? step(f.material->alpha_cutoff, alpha) : alpha;
}

INLINE float3 emission_of(Finish f) {
  return HAS_EMITTERS ? f.material->emission.xyz * f.pattern.emission * alpha_of(f) : 0;
}

// Brings a texel's number, which is at most one bitmap too far to either side, into the bitmap.
INLINE int wrapped(int at, int count, uchar wrap) {
  return wrap == WRAP_REPEAT ? (at < 0 ? at + count : at >= count ? at - count : at) : clamp(at, 0, count - 1);
}

// In [0, 1], whatever the place: a NaN becomes 0.
INLINE float folded(float place, uchar wrap) {
  const float mirrored = fabs(place - 2 * floor(0.5f * place + 0.5f));
  return fmin(fmax(wrap == WRAP_REPEAT ? place - floor(place) : wrap == WRAP_MIRROR ? mirrored : place, 0.0f), 1.0f);
}

INLINE float2 bitmap_place(const global Texture* texture, float4 places) {
  return (float2)(dot(texture->across, places), dot(texture->down, places)) + texture->offset;
}

// Within 0.002 of sRGB's curve, and exact at both ends.
INLINE float4 linear_of(float4 c) { return c * (c * (c * 0.305306f + 0.682171f) + 0.012523f); }

// Colors are blended as light, not as codes.
INLINE float4 look_up(const World* world, const global Texture* texture, float4 places, bool is_color) {
  if (texture->width == 0) return 1;
  const int2 size = (int2)(texture->width, texture->height);
  const float2 place = bitmap_place(texture, places);
  const float2 at =
      (float2)(folded(place.x, texture->wrap_across), folded(place.y, texture->wrap_down)) * convert_float2(size) -
      0.5f;
  const float2 corner = floor(at), blend = texture->is_blocky ? step(0.5f, at - corner) : at - corner;
  float4 sum = 0;
  for (int i = 0; i < 4; ++i) {
    const int column = wrapped(convert_int(corner.x) + i % 2, size.x, texture->wrap_across);
    const int row = wrapped(convert_int(corner.y) + i / 2, size.y, texture->wrap_down);
    const float4 texel = convert_float4(world->bitmaps[texture->first_texel + row * size.x + column]) * (1.0f / 255);
    sum += (i % 2 ? blend.x : 1 - blend.x) * (i / 2 ? blend.y : 1 - blend.y) * (is_color ? linear_of(texel) : texel);
  }
  return sum;
}

INLINE float look_up_number(const World* world, const global Texture* texture, float4 places) {
  const float4 texel = look_up(world, texture, places, false);
  return texture->channel < 2 ? (texture->channel == 0 ? texel.x : texel.y) : texture->channel == 2 ? texel.z : texel.w;
}

INLINE float4 interpolated(const global float4* corners, uint triangle, float3 weights) {
  corners += 3 * triangle;
  return weights.x * corners[0] + weights.y * corners[1] + weights.z * corners[2];
}

INLINE Finish finish_at(const World* world, Ray ray, Hit hit) {
  Finish finish = {world->materials + shown_material(&world->geometry, hit), {(float3)(1), (float3)(1), 1, 1, 1, 1}};
  const global Material* material = finish.material;
  if (!HAS_TEXTURES || !is_on_mesh(hit) || (material->first_texture == NO_INDEX && !material->has_vertex_colors)) {
    return finish;
  }
  const float3 weights = corner_weights(world->geometry.triangles + hit.triangle,
                                        ray_into(world->geometry.instances[hit.instance].frame, ray));
  if (material->has_vertex_colors) finish.pattern.color = interpolated(world->corner_colors, hit.triangle, weights).xyz;
  if (material->first_texture == NO_INDEX) return finish;

  const global Texture* maps = world->textures + material->first_texture;
  const float4 places = interpolated(world->corner_places, hit.triangle, weights);
  finish.pattern.color *= look_up(world, maps + MAP_COLOR, places, true).xyz;
  finish.pattern.emission = look_up(world, maps + MAP_EMISSION, places, true).xyz;
  finish.pattern.alpha = look_up_number(world, maps + MAP_ALPHA, places);
  finish.pattern.metallic = look_up_number(world, maps + MAP_METALLIC, places);
  finish.pattern.roughness = look_up_number(world, maps + MAP_ROUGHNESS, places);
  finish.pattern.transmission = look_up_number(world, maps + MAP_TRANSMISSION, places);
  return finish;
}

// Tilts the shading normal by the material's normal map, whose red runs across the bitmap and whose green runs up it.
INLINE void apply_normal_map(const World* world, Ray ray, Hit hit, Contact* contact) {
  const global Material* material = world->materials + contact->material;
  if (!HAS_TEXTURES || !is_on_mesh(hit) || material->first_texture == NO_INDEX) return;
  const global Texture* map = world->textures + material->first_texture + MAP_NORMAL;
  if (map->width == 0) return;

  const Frame frame = world->geometry.instances[hit.instance].frame;
  const global Triangle* triangle = world->geometry.triangles + hit.triangle;
  const global float4* places = world->corner_places + 3 * hit.triangle;
  const float2 p = bitmap_place(map, places[1]) - bitmap_place(map, places[0]);
  const float2 q = bitmap_place(map, places[2]) - bitmap_place(map, places[0]);
  const float3 a = vector_out_of(frame, (triangle->corners[1] - triangle->corners[0]).xyz);
  const float3 b = vector_out_of(frame, (triangle->corners[2] - triangle->corners[0]).xyz);
  const float handedness = sign(p.x * q.y - p.y * q.x);
  const float3 across = handedness * (q.y * a - p.y * b), up = handedness * (q.x * a - p.x * b);

  const float3 normal = contact->shading_normal, red = unit(across - dot3(across, normal) * normal);
  const float3 weights = corner_weights(triangle, ray_into(frame, ray));
  const float3 tilt = 2 * look_up(world, map, interpolated(world->corner_places, hit.triangle, weights), false).xyz - 1;
  // What is a bump from the front is a dent from behind.
  const float depth =
      is_entering(&world->geometry, ray.direction, hit) ? material->normal_scale : -material->normal_scale;
  const float3 tilted = unit(depth * (tilt.x * red + tilt.y * facing(cross(normal, red), up)) + tilt.z * normal);
  if (dot3(tilted, ray.direction) < 0) contact->shading_normal = tilted;
}
