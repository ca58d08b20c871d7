// From a hit to all that shading needs to know about the place.
#include "geometry/traverse.cl"

typedef struct {
  float3 position;
  float3 normal;          // Of the true surface, on the side that the ray came from.
  float3 shading_normal;  // On the same side.
  float clearance;        // A point this far off the surface is surely off it.
  uint material;          // What the surface shows.
  uint convex;            // The instance, if that is convex and the ray came from outside it; else NO_INDEX.
} Contact;

INLINE bool is_on_mesh(Hit hit) { return !HAS_SOLIDS || (HAS_TRIANGLES && hit.surface == NO_INDEX); }

// What lies behind the surface: a cutter may paint a face, but never changes that.
INLINE uint body_material(const Geometry* geometry, Hit hit) {
  return is_on_mesh(hit) ? geometry->instances[hit.instance].material : (hit.body & ~BODY_LEFT) - VERDICT;
}

INLINE uint shown_material(const Geometry* geometry, Hit hit) {
  const uint paint = is_on_mesh(hit) ? NO_INDEX : geometry->surfaces[hit.surface].paint;
  return paint == NO_INDEX ? body_material(geometry, hit) : paint;
}

INLINE bool is_entering(const Geometry* geometry, float3 direction, Hit hit) {
  if (!is_on_mesh(hit)) return !(hit.body & BODY_LEFT);
  const global Instance* instance = geometry->instances + hit.instance;
  const float climb =
      dot3(triangle_normal(geometry->triangles + hit.triangle), vector_into(instance->frame, direction));
  return (climb < 0) != instance->is_inside_out;
}

INLINE float3 facing(float3 normal, float3 side) { return dot3(normal, side) < 0 ? -normal : normal; }

INLINE Contact contact_at(const Geometry* geometry, Ray ray, Hit hit) {
  const Frame frame = geometry->instances[hit.instance].frame;
  const Ray own_ray = ray_into(frame, ray);
  Contact contact;
  float3 normal, smooth = 0;
  float tolerance;
  if (is_on_mesh(hit)) {
    const global Triangle* triangle = geometry->triangles + hit.triangle;
    normal = unit(triangle_normal(triangle));
    smooth = smooth_normal(triangle, own_ray);
    tolerance = ROUNDING * magnitude(fabs(triangle->corners[0].xyz) + fabs(triangle->corners[1].xyz) +
                                     fabs(triangle->corners[2].xyz));
  } else {
    normal = surface_normal(geometry, hit.surface, hit.triangle, point_at(own_ray, hit.t));
    const global Surface* surface = geometry->surfaces + hit.surface;
    if (HAS_MESH_OPERANDS && surface->kind == SURFACE_MESH) {
      const Frame operand = geometry->frames[surface->frame];
      smooth = normal_out_of(operand, smooth_normal(geometry->triangles + hit.triangle, ray_into(operand, own_ray)));
    }
    tolerance = surface->tolerance;
  }

  normal = normal_out_of(frame, normal);
  const float scale = inverse_root(dot3(normal, normal));
  contact.position = point_at(ray, hit.t);
  contact.normal = facing(normal * scale, -ray.direction);
  contact.clearance = tolerance * scale + ROUNDING * (magnitude(ray.origin) + hit.t + magnitude(frame_origin(frame)));
  contact.material = shown_material(geometry, hit);
  // In lockstep, looking out for it costs more than the few steps that it saves.
  const bool skips = !LOCKSTEP && geometry->instances[hit.instance].is_convex && !(hit.body & BODY_LEFT);
  contact.convex = skips ? hit.instance : NO_INDEX;

  // An interpolated normal can face away from the ray near an outline. The true one then serves.
  smooth = facing(unit(normal_out_of(frame, smooth)), contact.normal);
  contact.shading_normal =
      (HAS_TRIANGLES || HAS_MESH_OPERANDS) && dot3(smooth, ray.direction) < 0 ? smooth : contact.normal;
  return contact;
}

// A ray that starts just off the surface, on the side that it heads for.
INLINE Ray ray_leaving(const Contact* contact, float3 direction) {
  const Ray ray = {contact->position + contact->clearance * facing(contact->normal, direction), direction};
  return ray;
}
