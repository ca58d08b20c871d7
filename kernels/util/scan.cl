// Prefix sums within a work-group of any size, by raking: runs of values are summed side by side, and then their
// totals.
#include "util/math.cl"

// Odd, so that work-items with neighboring runs use different banks of local memory.
enum { SCAN_RUN = 33 };

#define SCAN_RUNS(count) (((count) + SCAN_RUN - 1) / SCAN_RUN)

// Replaces each value by the sum of those before it, and returns the sum of all.
INLINE uint scan_serially(local uint* values, uint count) {
  uint sum = 0;
  for (uint i = 0; i < count; ++i) {
    const uint value = values[i];
    values[i] = sum;
    sum += value;
  }
  return sum;
}

// All work-items must call it. Afterwards the sum before value i is `values[i] + starts[i / SCAN_RUN]`.
INLINE void scan_in_group(local uint* values, local uint* starts, uint count) {
  barrier(CLK_LOCAL_MEM_FENCE);
  // With one run, both steps below would fall to the first work-item alone, and PoCL 3.1 miscompiles that.
  if (count <= SCAN_RUN) {
    if (get_local_id(0) == 0) {
      scan_serially(values, count);
      starts[0] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return;
  }
  for (uint run = get_local_id(0); run < SCAN_RUNS(count); run += get_local_size(0)) {
    local uint* first = values + run * SCAN_RUN;
    // A length that is known lets the loop be unrolled.
    starts[run] = run < count / SCAN_RUN ? scan_serially(first, SCAN_RUN) : scan_serially(first, count % SCAN_RUN);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) scan_serially(starts, SCAN_RUNS(count));
  barrier(CLK_LOCAL_MEM_FENCE);
}
