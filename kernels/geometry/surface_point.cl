// From a hit to the surface's local geometry, and spawning rays from there.
#include "geometry/traverse.cl"

typedef struct {
  float3 position;
  float3 normal;          // The geometric normal, on the side that the ray came from.
  float3 shading_normal;  // On the same side.
  float ray_offset;       // Bounds the position's error. Spawned rays start this far along the normal.
  uint material;          // Of the surface, which may differ from that of the solid behind it.
  uint convex_instance;   // The instance, if that is convex and the ray came from outside it; else NO_INDEX.
} SurfacePoint;

INLINE bool is_on_operand(const Geometry* geometry, Hit hit) {
  return HAS_MESH_OPERANDS && !is_on_mesh(hit) && geometry->surfaces[hit.surface].kind == SURFACE_MESH;
}

// Whether the hit's triangle has the textures and vertex colors of its material.
INLINE bool has_own_look(const Geometry* geometry, Hit hit) {
  if (is_on_mesh(hit) && geometry->instances[hit.instance].material != NO_INDEX) return true;
  return (is_on_mesh(hit) || is_on_operand(geometry, hit)) && geometry->face_materials[hit.triangle].has_own_look;
}

// The material of the solid's interior. A cutter may override a face's material, but never this.
INLINE uint solid_material(const Geometry* geometry, Hit hit) {
  if (!is_on_mesh(hit)) return (hit.terminal & ~HIT_EXITING) - TERMINAL;
  const uint material = geometry->instances[hit.instance].material;
  return material != NO_INDEX ? material : geometry->face_materials[hit.triangle].solid;
}

INLINE uint surface_material(const Geometry* geometry, Hit hit) {
  if (is_on_cap(hit) && hit.triangle == CAPS_BY_PART) return solid_material(geometry, hit);
  const bool on_triangle = is_on_mesh(hit) || (HAS_MESH_OPERANDS && has_own_look(geometry, hit));
  const uint material =
      on_triangle ? geometry->instances[hit.instance].material : geometry->surfaces[hit.surface].material_override;
  if (material != NO_INDEX) return material;
  return on_triangle ? geometry->face_materials[hit.triangle].surface : solid_material(geometry, hit);
}

// Between the world and the space of the hit's triangle.
INLINE Ray ray_to_triangle(const Geometry* geometry, Hit hit, Ray ray) {
  ray = ray_to_local(load_frame(&geometry->instances[hit.instance].frame), ray);
  return is_on_operand(geometry, hit) ? ray_to_local(geometry->frames[geometry->surfaces[hit.surface].frame], ray)
                                      : ray;
}

INLINE float3 vector_from_triangle(const Geometry* geometry, Hit hit, float3 v) {
  if (is_on_operand(geometry, hit)) v = vector_to_world(geometry->frames[geometry->surfaces[hit.surface].frame], v);
  return vector_to_world(load_frame(&geometry->instances[hit.instance].frame), v);
}

INLINE bool is_entering(const Geometry* geometry, float3 direction, Hit hit) {
  if (!is_on_mesh(hit)) return !(hit.terminal & HIT_EXITING);
  const global Instance* instance = geometry->instances + hit.instance;
  const float d_dot_n = dot3(triangle_normal(geometry->triangles + hit.triangle),
                             vector_to_local(load_frame(&instance->frame), direction));
  return (d_dot_n < 0) != (instance->faces == FACES_INWARD);
}

INLINE float3 face_forward(float3 normal, float3 side) { return dot3(normal, side) < 0 ? -normal : normal; }

INLINE SurfacePoint surface_point(const Geometry* geometry, Ray ray, Hit hit) {
  const LocalFrame frame = load_frame(&geometry->instances[hit.instance].frame);
  const Ray local_ray = ray_to_local(frame, ray);
  SurfacePoint surface;
  float3 normal, smooth = 0;
  float tolerance;
  if (is_on_mesh(hit)) {
    const global Triangle* triangle = geometry->triangles + hit.triangle;
    normal = normalized(triangle_normal(triangle));
    smooth = interpolated_normal(triangle, local_ray);
    tolerance = ROUNDING_ERROR * max_abs(fabs(triangle->corners[0].xyz) + fabs(triangle->corners[1].xyz) +
                                         fabs(triangle->corners[2].xyz));
  } else {
    normal = surface_normal(geometry, hit.surface, hit.triangle, point_at(local_ray, hit.t));
    const global Surface* csg_surface = geometry->surfaces + hit.surface;
    if (is_on_operand(geometry, hit)) {
      const LocalFrame operand = geometry->frames[csg_surface->frame];
      smooth = normal_to_world(
          operand, interpolated_normal(geometry->triangles + hit.triangle, ray_to_local(operand, local_ray)));
    }
    tolerance = csg_surface->tolerance;
  }

  normal = normal_to_world(frame, normal);
  if (is_on_cap(hit)) normal = geometry->surfaces[0].shape.xyz;
  const float scale = fast_rsqrt(dot3(normal, normal));
  surface.position = point_at(ray, hit.t);
  surface.normal = face_forward(normal * scale, -ray.direction);
  surface.ray_offset =
      tolerance * scale + ROUNDING_ERROR * (max_abs(ray.origin) + hit.t + max_abs(frame_origin(frame)));
  surface.material = surface_material(geometry, hit);
  // On a GPU the test for this instance costs more than the few steps that it saves.
  const bool skips = !LOCKSTEP && geometry->instances[hit.instance].is_convex && !(hit.terminal & HIT_EXITING);
  surface.convex_instance = skips ? hit.instance : NO_INDEX;

  // Near a silhouette the interpolated normal can face away from the ray; the geometric one replaces it.
  smooth = face_forward(normalized(normal_to_world(frame, smooth)), surface.normal);
  surface.shading_normal =
      (HAS_TRIANGLES || HAS_MESH_OPERANDS) && dot3(smooth, ray.direction) < 0 ? smooth : surface.normal;
  return surface;
}

// A ray whose origin is offset to the side that it leaves on, so that it cannot hit the same surface.
INLINE Ray spawn_ray(const SurfacePoint* surface, float3 direction) {
  const Ray ray = {surface->position + surface->ray_offset * face_forward(surface->normal, direction), direction};
  return ray;
}
