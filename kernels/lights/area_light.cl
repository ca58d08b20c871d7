// Area light sampling, in the emitter's local space, so that it may be scaled and animated.
//
// A CSG solid has no list of faces. So a direction is sampled towards a box around some of its cells, and the shadow
// ray takes the emission of what it hits in those cells. That works for any boolean, and is exact for a box. A lone
// sphere is sampled by its cone.
#include "shading/scene.cl"
#include "util/sampler.cl"

// For each axis, the area of the side that faces the point times the point's height over it; zero if neither side does.
// That is the side's solid angle, but for a factor that the three have in common.
INLINE float3 side_weights(float3 extent, float3 point) {
  return 4 * extent.yzx * extent.zxy * max(fabs(point) - extent, 0.0f);
}

// Like the other shapes' samplers, this gives the offset from `from` to a point of the shape.
INLINE float3 sample_box(float3 extent, float3 from, float2 u) {
  const float3 weights = side_weights(extent, from), near = copysign((float3)(1), from);
  const float two = weights.x + weights.y, pick = u.x * (two + weights.z);
  const bool on_x = pick < weights.x, on_y = pick < two;
  const float across = fast_div(pick - (on_x   ? 0
                                        : on_y ? weights.x
                                               : two),
                                on_x   ? weights.x
                                : on_y ? weights.y
                                       : weights.z);
  const float2 v = 2 * (float2)(across, u.y) - 1;
  return extent * (on_x ? (float3)(near.x, v) : on_y ? (float3)(v.x, near.y, v.y) : (float3)(v, near.z)) - from;
}

INLINE float box_pdf(float3 extent, float3 from, float3 direction) {
  const float total = dot3(side_weights(extent, from), 1);
  const float t = max3(approx_divide(max(fabs(from) - extent, 0.0f), max(fabs(direction), FLT_MIN)));
  return total > 0 ? fast_div(t * t * t, total) : 0;
}

// One minus the cosine of the cone that a sphere subtends; zero from inside it.
INLINE float sphere_cone_height(float radius, float3 from) {
  const float sine2 = fast_div(square(radius), dot3(from, from));
  return sine2 < 1 ? fast_div(sine2, 1 + fast_sqrt(1 - sine2)) : 0;
}

INLINE float3 sample_cone(float3 axis, float one_minus_cos, float2 u) {
  const Basis basis = orthonormal_basis(axis);
  return from_local(&basis, spherical_direction(u.x * one_minus_cos, u.y));
}

INLINE float3 sample_sphere(float radius, float3 from, float2 u) {
  const float3 direction = sample_cone(normalized(-from), sphere_cone_height(radius, from), u);
  const float middle = -dot3(from, direction);
  const float3 nearest = from + middle * direction;
  return direction * (middle - fast_sqrt(max(square(radius) - dot3(nearest, nearest), 0.0f)));
}

INLINE float cone_pdf(float one_minus_cos) { return one_minus_cos > 0 ? fast_rcp(2 * PI * one_minus_cos) : 0; }

INLINE float3 sample_triangle(const global Triangle* triangle, float3 from, float2 u) {
  const float far = fast_sqrt(u.x);
  return lerp(triangle->corners[0].xyz - from, lerp(triangle->corners[1].xyz, triangle->corners[2].xyz, u.y) - from,
              far);
}

INLINE float triangle_pdf(const global Triangle* triangle, float3 from, float3 direction) {
  const float3 a = triangle->corners[0].xyz;
  const float3 area = 0.5f * cross(triangle->corners[1].xyz - a, triangle->corners[2].xyz - a);
  const float shown = dot3(area, direction);
  return shown != 0 ? fast_div(square(fast_div(dot3(area, a - from), shown)), fabs(shown)) : 0;
}

INLINE bool is_triangles(const global Light* light) {
  return !HAS_SOLIDS || (HAS_TRIANGLES && light->kind == LIGHT_TRIANGLES);
}

// The solid-angle pdf in the light's local space. `from` is relative to its position; `triangle` is for a mesh.
INLINE float local_pdf(const Geometry* geometry, const global Light* light, uint triangle, float3 from,
                       float3 direction) {
  if (is_triangles(light))
    return fast_div(triangle_pdf(geometry->triangles + triangle, from, direction), light->leaf_count);
  return light->kind == LIGHT_SPHERE ? cone_pdf(sphere_cone_height(light->extent.x, from))
                                     : box_pdf(light->extent.xyz, from, direction);
}

// Converts a solid-angle pdf to world space, along a direction that is `stretch` times as long there.
INLINE float pdf_to_world(LocalFrame frame, float pdf, float stretch) {
  return pdf * fabs(frame_determinant(frame)) * stretch * square(stretch);
}

// The pdf with which `sample_emitter` returns a ray that hits the light.
INLINE float emitter_pdf(const Geometry* geometry, const global Light* light, uint triangle, Ray ray) {
  const LocalFrame frame = load_frame(&geometry->instances[light->instance].frame);
  const Ray own = ray_to_local(frame, ray);
  const float stretch = fast_rsqrt(dot3(own.direction, own.direction));
  return pdf_to_world(
      frame, local_pdf(geometry, light, triangle, own.origin - light->position.xyz, own.direction * stretch), stretch);
}

typedef struct {
  float3 direction;
  float distance;  // To the box, sphere or triangle.
  float pdf;
  uint first_leaf, leaf_count;  // The cells, or the one triangle, that were sampled.
} EmitterSample;

INLINE EmitterSample sample_emitter(const Geometry* geometry, const global Light* light, float3 origin, float2 u) {
  const LocalFrame frame = load_frame(&geometry->instances[light->instance].frame);
  const float3 from = point_to_local(frame, origin) - light->position.xyz;
  EmitterSample emitter_sample = {.first_leaf = light->first_leaf, .leaf_count = light->leaf_count};
  float3 offset;
  if (is_triangles(light)) {
    const float pick = u.x * light->leaf_count;
    const uint picked = min(convert_uint(pick), light->leaf_count - 1);
    emitter_sample.first_leaf += picked;
    emitter_sample.leaf_count = 1;
    offset = sample_triangle(geometry->triangles + emitter_sample.first_leaf, from, (float2)(pick - picked, u.y));
  } else {
    offset =
        light->kind == LIGHT_SPHERE ? sample_sphere(light->extent.x, from, u) : sample_box(light->extent.xyz, from, u);
  }
  const float3 world_offset = vector_to_world(frame, offset);
  const float inv_distance = fast_rsqrt(dot3(offset, offset));
  emitter_sample.distance = fast_sqrt(dot3(world_offset, world_offset));
  emitter_sample.direction = world_offset * fast_rcp(emitter_sample.distance);
  emitter_sample.pdf =
      pdf_to_world(frame, local_pdf(geometry, light, emitter_sample.first_leaf, from, offset * inv_distance),
                   emitter_sample.distance * inv_distance);
  return emitter_sample;
}

// Triangles and cells are numbered apart, and a cap is neither.
INLINE uint leaf_of(Hit hit) { return is_on_mesh(hit) ? hit.triangle : REF_CELL | hit.cell; }

// The light that a hit is part of, or NO_INDEX.
INLINE uint light_of(const SceneData* scene, Hit hit) {
  const global InstanceShading* shading = scene->instance_shading + hit.instance;
  // Of a solid that has both triangles and cells, only the triangles are sampled.
  if (shading->first_light == NO_INDEX || leaf_of(hit) - shading->first_leaf > REF_INDEX_MASK) return NO_INDEX;
  const uint light = shading->first_light + (leaf_of(hit) - shading->first_leaf) / shading->leaves_per_light;
  return scene->lights[light].leaf_index == NO_INDEX ? NO_INDEX : light;
}
