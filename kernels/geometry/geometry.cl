// The scene's geometry as kernels receive it, and the hit record.
//
// The host defines each of these as 0 or 1, so that unused features are compiled out: HAS_TRIANGLES, HAS_SOLIDS,
// HAS_QUADRICS, HAS_FACETS, HAS_TORI, HAS_MESH_OPERANDS, HAS_MANY_INSTANCES, HAS_CLIPPING.
#include "util/ray.cl"

// Defined as 1 for the heat map's counts of nodes and primitives.
#ifndef COUNT_TRAVERSAL
#define COUNT_TRAVERSAL 0
#endif

typedef struct {
  uint steps, triangles, surfaces;
} TraversalCounts;

typedef struct {
  const global BvhNode* nodes;
  const global Triangle* triangles;
  const global Cell* cells;
  const global DecisionStep* steps;
  const global Surface* surfaces;
  const global LocalFrame* frames;
  const global Instance* instances;
  NodeRef root;
  TraversalCounts* counts;
} Geometry;

// OpenCL 1.2 cannot pass a struct of pointers to a kernel.
#define GEOMETRY_PARAMETERS                                                                                           \
  const global BvhNode *restrict nodes, const global Triangle *restrict triangles, const global Cell *restrict cells, \
      const global DecisionStep *restrict steps, const global Surface *restrict surfaces,                             \
      const global LocalFrame *restrict frames, const global Instance *restrict instances, uint root
#define GEOMETRY_ARGUMENTS nodes, triangles, cells, steps, surfaces, frames, instances, root

enum { HIT_EXITING = 0x10000 };

typedef struct {
  float t;        // During traversal, tmax.
  uint instance;  // NO_INDEX for a miss.
  uint triangle;  // Of a mesh or a mesh operand.
  uint surface;   // NO_INDEX on a mesh.
  uint cell;
  uint terminal;  // The terminal of the solid that is entered or, with HIT_EXITING, left.
} Hit;

INLINE Hit no_hit(float tmax) {
  const Hit hit = {tmax, NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX, 0};
  return hit;
}

INLINE bool is_hit(Hit hit) { return hit.instance != NO_INDEX; }
