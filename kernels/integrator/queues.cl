// Paths, shadow rays and hits, to and from the queues of wavefront.cl.
//
// A queue is as fast as it is small, so it holds only what a scene without HAS_TRANSPARENT_SHADOWS needs. There a ray
// is in at most one volume, every vertex is a bounce, and a path's ray starts where lights were sampled for it.
#include "integrator/path.cl"

INLINE Ray load_ray(QueuedRay queued) {
  const Ray ray = {queued.origin.xyz, queued.direction.xyz};
  return ray;
}

INLINE QueuedRay queued_ray(Ray ray, float origin_w, uint direction_w) {
  const QueuedRay queued = {(float4)(ray.origin, origin_w), (float4)(ray.direction, as_float(direction_w))};
  return queued;
}

// What a queued path has beside its `CameraPath`.
typedef struct {
  Sampler sampler;
  uint number, rays_cast;
} PathTag;

// The ray cone is zero after any vertex that has a pdf, and the receiver is of use only after such a one.
INLINE void store_path(const CameraPath* path, const PathTag* tag, global QueuedRay* ray, global QueuedPath* rest) {
  *ray = queued_ray(path->walk.ray, path->from.pdf, path->walk.volumes.x);
  rest->throughput = (float4)(path->walk.throughput, as_float(tag->sampler.state));
  rest->previous = (float4)(path->from.pdf > 0 ? path->from.receiver.normal : (float3)(path->walk.cone, 0),
                            as_float(tag->number | tag->rays_cast << PATH_NUMBER_BITS));
}

// Its radiance starts again from zero.
INLINE void load_path(const TraceParams* pass, uint depth, QueuedRay ray, QueuedPath rest, CameraPath* path,
                      PathTag* tag) {
  path->walk.ray = load_ray(ray);
  path->walk.throughput = rest.throughput.xyz;
  path->walk.volumes = (uint4)(as_uint(ray.direction.w), 0, 0, 0);
  path->walk.depth = path->vertices = depth;
  path->walk.convex_instance = NO_INDEX;
  path->walk.cone = ray.origin.w > 0 ? 0 : rest.previous.xy;
  path->from.receiver.position = ray.origin.xyz;
  path->from.receiver.normal = rest.previous.xyz;
  path->from.pdf = ray.origin.w;
  path->from.left_medium = false;
  path->radiance = 0;
  tag->sampler.state = as_uint(rest.throughput.w);
  tag->sampler.reversed_sample = pass->reversed_sample;
  tag->number = as_uint(rest.previous.w) & ((1 << PATH_NUMBER_BITS) - 1);
  tag->rays_cast = as_uint(rest.previous.w) >> PATH_NUMBER_BITS;
}

// A shadow ray skips its emitter if it knows the distance, and otherwise must hit it.
INLINE void store_shadow(const ShadowRay* shadow, const EmitterSample* emitter_sample, uint number,
                         global QueuedRay* ray, global QueuedShadow* rest) {
  *ray = queued_ray(shadow->ray, shadow->distance, min(shadow->emitter, shadow->skipped.y));
  rest->radiance = (float4)(shadow->radiance, as_float(number));
  const uint2 leaves = HAS_EMITTERS ? (uint2)(emitter_sample->first_leaf, emitter_sample->leaf_count) : 0;
  rest->details = (uint4)(leaves, shadow->volumes.x, 0);
}

// All of a shadow ray that its traversal needs.
INLINE void load_shadow_ray(QueuedRay ray, ShadowRay* shadow) {
  const uint emitter = HAS_EMITTERS ? as_uint(ray.direction.w) : NO_INDEX;
  shadow->ray = load_ray(ray);
  shadow->distance = ray.origin.w;
  shadow->emitter = shadow->distance < FLT_MAX ? NO_INDEX : emitter;
  shadow->skipped = (uint2)(NO_INDEX, shadow->distance < FLT_MAX ? emitter : NO_INDEX);
}

// Returns its path's number.
INLINE uint load_shadow(QueuedRay ray, QueuedShadow rest, ShadowRay* shadow, EmitterSample* emitter_sample) {
  load_shadow_ray(ray, shadow);
  shadow->radiance = rest.radiance.xyz;
  shadow->volumes = (uint4)(rest.details.z, 0, 0, 0);
  shadow->leaves_medium = false;
  emitter_sample->first_leaf = rest.details.x;
  emitter_sample->leaf_count = rest.details.y;
  return as_uint(rest.radiance.w);
}

INLINE void store_hit(Hit hit, global QueuedHit* queued) {
  queued->t_and_instance = (uint2)(as_uint(hit.t), hit.instance);
  queued->triangle_and_surface = (uint2)(hit.triangle, hit.surface);
  queued->cell_and_terminal = (uint2)(hit.cell, hit.terminal);
}

INLINE Hit load_hit(QueuedHit queued) {
  const Hit hit = {as_float(queued.t_and_instance.x), queued.t_and_instance.y,    queued.triangle_and_surface.x,
                   queued.triangle_and_surface.y,     queued.cell_and_terminal.x, queued.cell_and_terminal.y};
  return hit;
}
