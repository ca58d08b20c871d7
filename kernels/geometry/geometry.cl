// The scene's geometry as kernels receive it, and the hit record.
//
// The host defines each of these as 0 or 1, so that unused features are compiled out: HAS_TRIANGLES, HAS_SOLIDS,
// HAS_QUADRICS, HAS_FACETS, HAS_TORI, HAS_MESH_OPERANDS, HAS_MANY_INSTANCES, HAS_MERGED_INSTANCES, HAS_SECTION,
// HAS_ONE_SIDED, HAS_MOTION, HAS_FLOOR. The floor counts for none of the others.
#include "geometry/stack.cl"

typedef struct {
  const global BvhNode* nodes;
  const global WideNode* wide_nodes;
  const global Triangle* triangles;
  const global FaceMaterial* face_materials;
  const global Cell* cells;
  const global DecisionStep* steps;
  const global Surface* surfaces;
  const global LocalFrame* frames;
  const global Instance* instances;
  const global InstanceMembers* members;
  NodeRef root;
  Floor floor;
  TraversalCounts* counts;
  bool culls_back_faces;  // Of one-sided meshes. Integrators set it for camera rays.
} Geometry;

// OpenCL 1.2 cannot pass a struct of pointers to a kernel.
#define GEOMETRY_PARAMETERS                                                                                 \
  const global BvhNode *restrict nodes, const global WideNode *restrict wide_nodes,                         \
      const global Triangle *restrict triangles, const global FaceMaterial *restrict face_materials,        \
      const global Cell *restrict cells, const global DecisionStep *restrict steps,                         \
      const global Surface *restrict surfaces, const global LocalFrame *restrict frames,                    \
      const global Instance *restrict instances, const global InstanceMembers *restrict members, uint root, \
      uint wide_root, Floor scene_floor
#define GEOMETRY_ARGUMENTS                                                                          \
  nodes, wide_nodes, triangles, face_materials, cells, steps, surfaces, frames, instances, members, \
      WIDE_NODES ? wide_root : root, scene_floor

// Leaves one instance for rays to hit.
INLINE void isolate_instance(Geometry* geometry, uint instance) {
  const bool is_floor = HAS_FLOOR && instance == geometry->floor.instance;
  geometry->root = is_floor ? REF_END : REF_INSTANCE | instance;
  if (!is_floor) geometry->floor.plane = 0;
}

enum { HIT_EXITING = 0x10000 };

typedef struct {
  float t;        // During traversal, tmax.
  uint instance;  // NO_INDEX for a miss.
  uint triangle;  // Of a mesh or a mesh operand.
  uint surface;   // NO_INDEX on a triangle of the instance itself.
  uint cell;
  uint terminal;  // The terminal of the solid that is entered or, with HIT_EXITING, left.
} Hit;

INLINE Hit no_hit(float tmax) {
  const Hit hit = {tmax, NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX, 0};
  return hit;
}

INLINE bool is_hit(Hit hit) { return hit.instance != NO_INDEX; }
INLINE bool is_on_cap(Hit hit) { return HAS_SECTION && hit.surface == 0; }
INLINE bool is_on_mesh(Hit hit) {
  return !is_on_cap(hit) && (!(HAS_SOLIDS || HAS_FLOOR) || (HAS_TRIANGLES && hit.surface == NO_INDEX));
}
