// The traversal stack. The builders bound a tree's depth, so it cannot overflow.
#include "geometry/counts.cl"

// Wide nodes serve a CPU driver that runs one work-item at a time. Counts of work are of the binary BVH on any device.
#if !LOCKSTEP && !COUNT_TRAVERSAL && (defined(__AVX2__) || SCALAR_WORK_ITEMS)
#define WIDE_NODES 1
// Above the `NodeRef` are the bits of the distance at which the ray enters its box, or of NaN.
typedef long StackEntry;
#else
#define WIDE_NODES 0
typedef NodeRef StackEntry;
#endif

// The top-level BVH, a merged one and a BLAS may each have MAX_WIDE_DEPTH wide levels, which push more entries than a
// binary one.
enum { STACK_ENTRIES = 2 * MAX_BVH_DEPTH + 2 + WIDE_NODES * 3 * MAX_WIDE_DEPTH * (WIDE_NODE_CHILDREN - 2) };

typedef struct {
  StackEntry* entries;
  size_t bytes;
} Stack;

INLINE StackEntry* top_of(const Stack* stack) { return (StackEntry*)((char*)stack->entries + stack->bytes); }

INLINE void push(Stack* stack, NodeRef ref) {
  *top_of(stack) = ref | ~(StackEntry)UINT_MAX;
  stack->bytes += sizeof(StackEntry);
}

INLINE NodeRef pop(Stack* stack) {
  stack->bytes -= sizeof(StackEntry);
  return *top_of(stack);
}

// Passes over the entries that are known to lie beyond tmax.
INLINE NodeRef pop_within(Stack* stack, float tmax) {
  NodeRef ref = pop(stack);
#if WIDE_NODES
  while (as_float((int)(*top_of(stack) >> 32)) > tmax) ref = pop(stack);
#endif
  return ref;
}
