// One step down a binary BVH. Objects, triangles and CSG cells all hang from the same kind of node.
#include "ray.cl"

// A ray prepared for boxes: the distance to a box's side is one multiply-add.
typedef struct {
  float3 reciprocal, to_low, to_high;
} Slabs;

// Every box is widened by the rounding error of the ray's origin, at no cost per box, so a ray that touches a
// primitive never misses its box. The host has already widened boxes by the error of their own coordinates.
INLINE Slabs slabs_of(Ray ray) {
  const float3 reciprocal = native_recip(copysign(max(fabs(ray.direction), 1e-20f), ray.direction));
  const float margin = 2 * ROUNDING * magnitude(ray.origin);
  const Slabs slabs = {reciprocal, -(ray.origin + margin) * reciprocal, -(ray.origin - margin) * reciprocal};
  return slabs;
}

// The part of [tmin, tmax] that lies in a box; none if x > y.
INLINE float2 clip_to_box(const Slabs* slabs, float3 low, float3 high, float tmin, float tmax) {
  const float3 a = fma(low, slabs->reciprocal, slabs->to_low), b = fma(high, slabs->reciprocal, slabs->to_high);
  return (float2)(max(max3(min(a, b)), tmin), min(min3(max(a, b)), tmax));
}

// The links that wait their turn. The builder bounds the depth of a tree, so the array cannot overflow.
typedef struct {
  uint* links;
  int size;
} Stack;

INLINE void push(Stack* stack, uint link) { stack->links[stack->size++] = link; }
INLINE uint pop(Stack* stack) { return stack->links[--stack->size]; }

INLINE bool is_node(uint link) { return link < LINK_TRIANGLES; }

// Returns the nearer child that the ray meets and pushes the farther one; pops if it meets neither.
INLINE uint descend(const global BvhNode* node, const Slabs* slabs, float tmin, float tmax, Stack* stack) {
  const float4 x = node->spans[0], y = node->spans[1], z = node->spans[2];
  const uint2 links = node->links;
  const float2 first = clip_to_box(slabs, (float3)(x.x, y.x, z.x), (float3)(x.y, y.y, z.y), tmin, tmax);
  const float2 second = clip_to_box(slabs, (float3)(x.z, y.z, z.z), (float3)(x.w, y.w, z.w), tmin, tmax);
  const bool meets_first = first.x <= first.y, meets_second = second.x <= second.y;
  if (!meets_first && !meets_second) return pop(stack);
  const bool second_leads = !meets_first || (meets_second && second.x < first.x);
  if (meets_first && meets_second) push(stack, second_leads ? links.x : links.y);
  return second_leads ? links.y : links.x;
}
