// The program behind `kerf check`: it follows lines through one solid or two, and sums what they cross.
#include "geometry/wall.cl"

#define LEAST_PROBED_CHORD (64 * ROUNDING_ERROR)  // Relative to t. A shorter one is a crossing met twice.

typedef struct {
  Crossing entry, exit;  // The exit's t is FLT_MAX if there are no more.
} Chord;

// Whether the first surface that a ray meets from there, across `direction`, is an exit.
INLINE bool is_inside_at(const Geometry* geometry, float3 point, float3 direction) {
  const Ray ray = {point, orthonormal_basis(direction).x};
  const Hit hit = intersect_scene(geometry, ray, 0, FLT_MAX, CLOSEST_HIT, NO_INDEX);
  return is_hit(hit) && !is_entering(geometry, ray.direction, hit);
}

// The ray's next stretch inside an instance, after the exit `last`, whose t is 0 at first. Rounding may repeat a
// crossing, or lose one of two that nearly coincide. Then two crossings in a row are alike, and another ray tells what
// lies between them.
INLINE Chord next_chord(Geometry geometry, uint instance, Ray ray, Crossing last, float tmax, LineSums* sums) {
  isolate_instance(&geometry, instance);
  Chord chord = {last, {.t = FLT_MAX}};
  chord.entry.outward = -last.outward;
  float t = last.t;
  for (bool has_entered = false;;) {
    ++sums->rays;
    t += ROUNDING_ERROR * t;
    const Hit hit = intersect_scene(&geometry, ray, t, has_entered ? FLT_MAX : tmax, CLOSEST_HIT, NO_INDEX);
    if (!is_hit(hit)) return chord;
    const Crossing crossing = crossing_at(&geometry, ray, hit);
    bool was_inside = has_entered;
    if (crossing.enters == has_entered && t > 0 && hit.t - t > LEAST_PROBED_CHORD * t)
      was_inside = is_inside_at(&geometry, point_at(ray, 0.5f * (t + hit.t)), ray.direction);
    if (was_inside && !crossing.enters) {
      chord.exit = crossing;
      return chord;
    }
    has_entered = crossing.enters;
    if (!was_inside) {
      chord.entry = crossing;
      if (!has_entered) chord.entry.outward = -crossing.outward;
    }
    t = max(t, hit.t);
  }
}

INLINE void add_volume(LineSums* sums, const global LineBundle* bundle, Ray ray, float from, float to) {
  sums->moments += (to - from) * (float4)(point_at(ray, 0.5f * (from + to)) - bundle->center.xyz, 1);
}

INLINE void keep_least(LineSums* sums, float score, float3 position) {
  if (score < sums->least.w) sums->least = (float4)(position, score);
}

// Lines along three orthogonal directions cross a surface in proportion to the three cosines, whose squares sum to 1.
// So the cosines of the crossings, times the area of one line, sum to the surface's area.
INLINE void add_surface(LineSums* sums, const Geometry* geometry, const global LineBundle* bundle, Crossing crossing,
                        bool is_entry) {
  if (bundle->goal == GOAL_EXTREME) keep_least(sums, dot3(crossing.position, bundle->axis.xyz), crossing.position);
  const float weight = fabs(dot3(crossing.outward, bundle->direction.xyz));
  sums->area += weight;
  // A crossing that stands in for a lost one has no normal of its own.
  if (bundle->goal != GOAL_WALL || crossing.enters != is_entry) return;
  const float thickness = wall_thickness(*geometry, bundle->instances.x, crossing);
  ++sums->rays;
  if (thickness < bundle->limits.wall) sums->thin_area += weight;
  if (overhangs(bundle->limits, crossing)) sums->overhang_area += weight;
  keep_least(sums, thickness, crossing.position);
}

// The score is the gap between two chords, or minus the depth of their overlap. That is taken along the normals, since
// a line that grazes two touching faces has a long overlap from rounding alone.
INLINE void add_pair(LineSums* sums, const global LineBundle* bundle, Ray ray, Chord a, Chord b) {
  const Crossing from = a.entry.t > b.entry.t ? a.entry : b.entry, to = a.exit.t < b.exit.t ? a.exit : b.exit;
  const float overlap = to.t - from.t;
  const float cosine = min(fabs(dot3(from.outward, ray.direction)), fabs(dot3(to.outward, ray.direction)));
  if (overlap > 0) {
    add_volume(sums, bundle, ray, from.t, to.t);
    sums->area += 2 * cosine;
  }
  keep_least(sums, overlap > 0 ? -overlap * cosine : -overlap, point_at(ray, 0.5f * (from.t + to.t)));
}

LARGE void follow_line(LineSums* sums, const Geometry* geometry, const global LineBundle* bundle, Ray ray) {
  const bool is_pair = bundle->goal == GOAL_CLEARANCE;
  // The chord that ends first is the one to advance.
  Chord behind = {.exit.t = 0}, ahead = behind;
  uint2 instances = bundle->instances;
  for (;;) {
    behind = next_chord(*geometry, instances.x, ray, behind.exit, bundle->direction.w, sums);
    if (behind.exit.t == FLT_MAX) return;
    if (!is_pair) {
      add_volume(sums, bundle, ray, behind.entry.t, behind.exit.t);
#pragma unroll 1
      for (int end = 0; end < 2; ++end)
        add_surface(sums, geometry, bundle, end == 0 ? behind.entry : behind.exit, end == 0);
      continue;
    }
    if (ahead.exit.t > 0) add_pair(sums, bundle, ray, behind, ahead);
    if (behind.exit.t > ahead.exit.t) {
      const Chord later = behind;
      behind = ahead;
      ahead = later;
      instances = instances.yx;
    }
  }
}

// A bundle's lines start on a shifted Fibonacci lattice.
SCALAR_KERNEL void follow_lines(GEOMETRY_PARAMETERS, const global LineBundle* restrict bundles,
                                const global uint* restrict bundle_of_item, uint item_count,
                                global LineSums* restrict results) {
  const uint item = get_global_id(0);
  if (item >= item_count || is_spare_lane()) return;
  const Geometry geometry = {GEOMETRY_ARGUMENTS};
  const global LineBundle* bundle = bundles + bundle_of_item[item];
  LineSums sums = {.least = (float4)(FLT_MAX)};
#pragma unroll 1
  for (uint i = 0; i < LINES_PER_ITEM; ++i) {
    const uint line = (item - bundle->first_item) * LINES_PER_ITEM + i;
    const float across = (line * 2654435769u + bundle->shift) * 0x1p-32f;
    const Ray ray = {bundle->corner.xyz + across * bundle->side.xyz + line * bundle->step.xyz, bundle->direction.xyz};
    follow_line(&sums, &geometry, bundle, ray);
  }
  results[item] = sums;
}
