// Animation on the device: updates every spinning surface and instance for a given time, and refits the TLAS.
#include "util/ray.cl"

INLINE Affine compose(Affine outer, Affine inner) {
  Affine product;
  for (int i = 0; i < 3; ++i) {
    const float4 row = outer.rows[i];
    product.rows[i] = row.x * inner.rows[0] + row.y * inner.rows[1] + row.z * inner.rows[2] + (float4)(0, 0, 0, row.w);
  }
  return product;
}

// The time is the sum of two floats, and whole turns are dropped exactly, so a spin is still smooth after days.
INLINE Affine rotation_at(float4 spin, float2 time) {
  const float turns = fma(spin.w, time.x, -rint(spin.w * time.x)) + spin.w * time.y;
  const float c = cospi(2 * turns);
  const float3 a = spin.xyz, s = sinpi(2 * turns) * a, k = (1 - c) * a;
  const Affine rotation = {{(float4)(k.x * a + (float3)(c, -s.z, s.y), 0),
                            (float4)(k.y * a + (float3)(s.z, c, -s.x), 0),
                            (float4)(k.z * a + (float3)(-s.y, s.x, c), 0)}};
  return rotation;
}

INLINE Affine transform_at(const global AnimatedTransform* animated, const global Motion* motions, float2 time) {
  Affine transform = animated->rest;
  for (uint i = animated->motion; i != NO_INDEX; i = motions[i].parent) {
    transform = compose(motions[i].outward, compose(rotation_at(motions[i].spin, time), transform));
  }
  return transform;
}

INLINE LocalFrame local_frame_of(Affine transform) {
  const float4 a = transform.rows[0], b = transform.rows[1], c = transform.rows[2];
  const float3 x = (float3)(a.x, b.x, c.x), y = (float3)(a.y, b.y, c.y), z = (float3)(a.z, b.z, c.z);
  const float volume = dot3(x, cross(y, z));
  const LocalFrame frame = {
      {(float4)(cross(y, z) / volume, a.w), (float4)(cross(z, x) / volume, b.w), (float4)(cross(x, y) / volume, c.w)}};
  return frame;
}

// At rest a plane is z = 0 and a sphere is the unit sphere.
INLINE void update_surface(global Surface* surface, global LocalFrame* frames, LocalFrame frame) {
  if (surface->kind == SURFACE_PLANE) {
    const float3 normal = normalize(frame.rows[2].xyz);
    surface->shape = (float4)(normal, dot3(normal, frame_origin(frame)));
  } else if (surface->kind == SURFACE_SPHERE) {
    surface->shape = (float4)(frame_origin(frame), surface->shape.w);
  } else {
    frames[surface->frame] = frame;
  }
}

// The low and high of one child along one axis. Two work-items may be writing the two halves of a float4.
INLINE global float2* span_of(global BvhNode* nodes, uint slot, int axis) {
  return (global float2*)&nodes[slot / 2].spans[axis] + slot % 2;
}

INLINE void update_leaf_box(global BvhNode* nodes, const global AnimatedTransform* animated, Affine transform) {
  for (int axis = 0; axis < 3; ++axis) {
    const float4 row = transform.rows[axis];
    const float3 a = row.xyz * animated->low.xyz, b = row.xyz * animated->high.xyz;
    const float margin = 2 * ROUNDING_ERROR * (dot3(max(fabs(a), fabs(b)), 1) + fabs(row.w));
    const float2 span = row.w + (float2)(dot3(min(a, b), 1) - margin, dot3(max(a, b), 1) + margin);
    *span_of(nodes, animated->slot, axis) = clamp(span, -SCENE_EXTENT, SCENE_EXTENT);
  }
}

INLINE void refit(global BvhNode* nodes, uint slot) {
  const uint2 children = nodes[slot / 2].children;
  const global BvhNode* child = nodes + (slot % 2 ? children.y : children.x);
  for (int axis = 0; axis < 3; ++axis) {
    const float4 spans = child->spans[axis];
    *span_of(nodes, slot, axis) = (float2)(min(spans.x, spans.z), max(spans.y, spans.w));
  }
}

// `refit_slots` lists the boxes above moving instances, deepest level first; `refit_ends` says where each level ends.
kernel void transform_primitives(float2 time, const global Motion* motions,
                                 const global AnimatedTransform* animated_surfaces, uint surface_count,
                                 global AnimatedTransform* animated_instances, uint instance_count,
                                 const global uint* refit_slots, const global uint* refit_ends, uint level_count,
                                 global Surface* surfaces, global LocalFrame* frames, global Instance* instances,
                                 global BvhNode* nodes) {
  if (!HAS_MOTION) return;
  if (get_global_id(0) < surface_count) {
    const global AnimatedTransform* animated = animated_surfaces + get_global_id(0);
    update_surface(surfaces + animated->target, frames, local_frame_of(transform_at(animated, motions, time)));
  }

  // Barriers work only within a group, so the first group does the whole refit.
  const bool leads = get_group_id(0) == 0;
  const uint first = get_local_id(0), stride = get_local_size(0);
  for (uint i = first; leads && i < instance_count; i += stride) {
    global AnimatedTransform* animated = animated_instances + i;
    const Affine transform = transform_at(animated, motions, time);
    animated->previous = instances[animated->target].frame;
    instances[animated->target].frame = local_frame_of(transform);
    if (animated->slot != NO_INDEX) update_leaf_box(nodes, animated, transform);
  }
  for (uint level = 0; level < level_count; ++level) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    const uint begin = level == 0 ? 0 : refit_ends[level - 1];
    for (uint i = begin + first; leads && i < refit_ends[level]; i += stride) refit(nodes, refit_slots[i]);
  }
}
