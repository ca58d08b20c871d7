// Rays, frames and bases.
#include "types.h"
#include "util/math.cl"

// Inside an instance the direction keeps the instance's scale, so that t means the same in every frame.
typedef struct {
  float3 origin, direction;
} Ray;

INLINE float3 point_at(Ray ray, float t) { return ray.origin + t * ray.direction; }

// Row by row: where a struct that begins another is copied whole, NVIDIA's compiler may not terminate.
INLINE LocalFrame load_frame(const global LocalFrame* frame) {
  const LocalFrame copy = {{frame->rows[0], frame->rows[1], frame->rows[2]}};
  return copy;
}

INLINE float3 frame_origin(LocalFrame frame) { return (float3)(frame.rows[0].w, frame.rows[1].w, frame.rows[2].w); }

INLINE float3 vector_to_local(LocalFrame frame, float3 v) {
  return (float3)(dot3(frame.rows[0].xyz, v), dot3(frame.rows[1].xyz, v), dot3(frame.rows[2].xyz, v));
}

INLINE float3 point_to_local(LocalFrame frame, float3 p) { return vector_to_local(frame, p - frame_origin(frame)); }

INLINE Ray ray_to_local(LocalFrame frame, Ray ray) {
  const Ray local_ray = {point_to_local(frame, ray.origin), vector_to_local(frame, ray.direction)};
  return local_ray;
}

// Not of unit length.
INLINE float3 normal_to_world(LocalFrame frame, float3 n) {
  return n.x * frame.rows[0].xyz + n.y * frame.rows[1].xyz + n.z * frame.rows[2].xyz;
}

INLINE float frame_determinant(LocalFrame frame) {
  return dot3(frame.rows[0].xyz, cross(frame.rows[1].xyz, frame.rows[2].xyz));
}

INLINE float3 vector_to_world(LocalFrame frame, float3 v) {
  const float3 a = frame.rows[0].xyz, b = frame.rows[1].xyz, c = frame.rows[2].xyz;
  return (v.x * cross(b, c) + v.y * cross(c, a) + v.z * cross(a, b)) * fast_rcp(frame_determinant(frame));
}

typedef struct {
  float3 x, y, z;
} Basis;

// An orthonormal basis whose z is the unit vector n (Duff et al. 2017).
INLINE Basis orthonormal_basis(float3 n) {
  // The basis jumps where this sign does. At z = 0, the rounding of one build would change the samples of a whole wall.
  const float side = copysign(1.0f, n.z + 0.0123f);
  const float a = -fast_rcp(side + n.z), b = n.x * n.y * a;
  const Basis basis = {(float3)(1 + side * n.x * n.x * a, side * b, -side * n.x),
                       (float3)(b, side + n.y * n.y * a, -n.y), n};
  return basis;
}

INLINE float3 to_local(Basis basis, float3 v) { return (float3)(dot3(v, basis.x), dot3(v, basis.y), dot3(v, basis.z)); }

INLINE float3 from_local(const Basis* basis, float3 v) { return v.x * basis->x + v.y * basis->y + v.z * basis->z; }
