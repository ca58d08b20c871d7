// Counts of traversal work, for the heat map and `kerf explain`. The host defines COUNT_TRAVERSAL as 1 for them.
#include "util/ray.cl"

#ifndef COUNT_TRAVERSAL
#define COUNT_TRAVERSAL 0
#endif

typedef struct {
  TraversalSample sample;
  NodeRef ref;  // Where the ray is.
  uint instance;
  uint random;
} TraversalCounts;

// Reservoir sampling: the nth piece of work replaces the sample with probability 1 / n.
INLINE void sample_work(TraversalCounts* counts, bool is_step) {
  TraversalSample* sample = &counts->sample;
  counts->random = counts->random * 747796405u + 2891336453u;
  if (counts->random > UINT_MAX / (sample->steps + sample->triangles + sample->surfaces)) return;
  sample->ref = counts->ref;
  sample->instance = counts->instance;
  sample->is_step = is_step;
}

INLINE void count_step(TraversalCounts* counts) {
  if (!COUNT_TRAVERSAL) return;
  ++counts->sample.steps;
#if INLINE_PTX && COUNT_TRAVERSAL
  uint active;
  __asm__ volatile("activemask.b32 %0;" : "=r"(active));
  counts->sample.warp_steps += fast_div(32, popcount(active));
#endif
  sample_work(counts, true);
}

INLINE void count_triangle(TraversalCounts* counts) {
  if (!COUNT_TRAVERSAL) return;
  ++counts->sample.triangles;
  sample_work(counts, false);
}

INLINE void count_surface(TraversalCounts* counts) {
  if (!COUNT_TRAVERSAL) return;
  ++counts->sample.surfaces;
  sample_work(counts, false);
}
