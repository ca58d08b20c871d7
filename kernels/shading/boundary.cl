// What a ray finds at a hit: the surface that counts there, and what lies on either side of it.
#include "shading/texture.cl"
#include "shading/volume_stack.cl"

typedef struct {
  Hit hit;
  Contact contact;
  Finish finish;
  Interior before, beyond;
  bool is_thin;    // A sheet, with no inside.
  bool is_hidden;  // Translucent, and within an object of a higher rank. Light passes as if it were not there.
} Boundary;

// Surfaces that lie within this many clearances of each other touch.
#define TOUCH 3.0f

// A ray that leaves something must have been inside, whatever it knew.
INLINE void pass_through(uint layer, bool entering, Boundary* boundary) {
  if (layer == 0) return;
  if (!entering) boundary->before = with_layer(boundary->before, layer);
  boundary->beyond = entering ? with_layer(boundary->beyond, layer) : without_layer(boundary->beyond, layer);
}

INLINE bool may_touch(const global Role* role, float3 point) {
  return min3(min(point - role->touch_low.xyz, role->touch_high.xyz - point)) >= 0;
}

// Which of two coincident faces a ray meets first is down to rounding. So a short ray across the one looks for the
// other, and they are passed as one: water in a glass has no film of air around it, and a glass no hole in its table.
INLINE void join_touching(const World* world, Ray ray, uint layer, Boundary* boundary) {
  Contact* contact = &boundary->contact;
  const float reach = TOUCH * contact->clearance;
  const Ray probe = {contact->position + reach * contact->normal, -contact->normal};
  Hit other = find_hit(&world->geometry, probe, 0, 2 * reach, NEAREST_HIT, (uint2)(NO_INDEX, boundary->hit.instance));
  if (!is_hit(other)) return;

  const uint other_layer = layer_behind(world, other);
  pass_through(other_layer, is_entering(&world->geometry, probe.direction, other), boundary);
  contact->clearance += reach;
  if (other_layer != 0 && other_layer < layer) return;
  other.t = boundary->hit.t;
  boundary->hit = other;
  boundary->is_thin = other_layer == 0;
  contact->material = shown_material(&world->geometry, other);
}

INLINE Boundary boundary_at(const World* world, Ray ray, Hit hit, Interior interior) {
  const uint layer = layer_behind(world, hit);
  Boundary boundary = {.hit = hit,
                       .contact = contact_at(&world->geometry, ray, hit),
                       .before = interior,
                       .beyond = interior,
                       .is_thin = layer == 0};
  if (layer != 0) {
    pass_through(layer, is_entering(&world->geometry, ray.direction, hit), &boundary);
    if (HAS_TOUCHING && may_touch(world->roles + hit.instance, boundary.contact.position)) {
      join_touching(world, ray, layer, &boundary);
    }
  }
  boundary.finish = finish_at(world, ray, boundary.hit);
  apply_normal_map(world, ray, boundary.hit, &boundary.contact);
  boundary.is_hidden = HAS_NESTING && !boundary.is_thin && boundary.before.x == boundary.beyond.x &&
                       boundary.finish.material->transmission > 0;
  return boundary;
}

// The share of light that the surface stops.
INLINE float cover_of(const Boundary* boundary) { return boundary->is_hidden ? 0 : alpha_of(boundary->finish); }

// The index of refraction behind the surface over that in front of it.
INLINE float eta_of(const World* world, const Boundary* boundary, bool is_glass) {
  const float behind =
      is_glass && !boundary->is_thin ? ior_in(world, boundary->beyond) : boundary->finish.material->ior;
  const float before = ior_in(world, boundary->before);
  return behind == before ? 1 : quotient(behind, before);
}
