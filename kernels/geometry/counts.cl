// Counts of work, for the heat map and `kerf explain`. The host defines COUNT_TRAVERSAL as 1 for them.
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

// Whether this is the first of the lanes that are here together. Only NVIDIA's compiler can tell.
INLINE bool leads_warp(void) {
#if INLINE_PTX && COUNT_TRAVERSAL
  uint active, below;
  __asm__ volatile("activemask.b32 %0; mov.u32 %1, %%lanemask_lt;" : "=r"(active), "=r"(below));
  return (active & below) == 0;
#else
  return false;
#endif
}

INLINE uint steps_and_tests(const TraversalSample* sample) {
  return sample->work[STAGE_NODE] + sample->work[STAGE_TRIANGLE] + sample->work[STAGE_SURFACE];
}

INLINE void count_work(TraversalCounts* counts, int stage) {
  if (!COUNT_TRAVERSAL) return;
  TraversalSample* sample = &counts->sample;
  ++sample->work[stage];
  sample->warp_turns[stage] += leads_warp();
  if (stage == STAGE_SHADING) return;
  // Reservoir sampling: the nth step or test replaces the sample with probability 1 / n.
  counts->random = counts->random * 747796405u + 2891336453u;
  if (counts->random > UINT_MAX / steps_and_tests(sample)) return;
  sample->ref = counts->ref;
  sample->instance = counts->instance;
  sample->is_step = stage == STAGE_NODE;
}

// For a work-item that has no pixel of its own.
INLINE void add_counts(const TraversalCounts* counts, global TraversalSample* total) {
  if (!COUNT_TRAVERSAL) return;
#pragma unroll
  for (int stage = 0; stage < STAGE_COUNT; ++stage) {
    atomic_add(total->work + stage, counts->sample.work[stage]);
    atomic_add(total->warp_turns + stage, counts->sample.warp_turns[stage]);
  }
}
