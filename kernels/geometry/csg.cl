// Ray intersection with a CSG solid, one cell at a time. docs/architecture.md explains the design.
#include "geometry/surface.cl"

// An interval of a ray over which the cell's decision program gives one terminal.
typedef struct {
  uint terminal;
  float t_next;
  uint surface, triangle;  // What the ray crosses at its end.
} Segment;

// The step that tests the surface at a segment's end, and what the steps before it found. Their surfaces are crossed
// later, so the next segment's run of the program may start here.
typedef struct {
  uint step;  // Or NO_INDEX, to start from the first.
  Segment earlier;
} ResumePoint;

// That takes three registers. Scenes with triangles or emitters have none to spare, and mostly have short programs.
#if HAS_TRIANGLES || HAS_EMITTERS
#define RESUMES_PROGRAMS 0
#else
#define RESUMES_PROGRAMS 1
#endif

INLINE bool is_mesh_step(uint tagged) { return (tagged & STEP_KIND_MASK) == SURFACE_MESH; }

// Runs the cell's decision program for the point at t, where the ray has just crossed the surface `crossed`. The
// terminal cannot change before the ray crosses a surface that the program has tested.
INLINE Segment classify_segment(const Geometry* geometry, uint first_step, Ray ray, float t, float tmax, uint crossed,
                                ResumePoint* resume) {
  Segment segment = {0, INFINITY, NO_INDEX, NO_INDEX};
  uint at = first_step, jump = 0;
  // Beyond tmax, the earlier steps may have missed a crossing.
  if (RESUMES_PROGRAMS && crossed != NO_INDEX && resume->step != NO_INDEX && t <= tmax) {
    at = resume->step;
    segment = resume->earlier;
  }
  resume->step = NO_INDEX;
  // Not a do-while: Mesa 22.3 loses values that leave a loop from its last iteration.
  while (jump < TERMINAL) {
    count_work(geometry->counts, STAGE_SURFACE);
    at -= jump;
    const DecisionStep step = geometry->steps[at];
    // A triangle at exactly the t of a primitive's face is crossed after it, in a step of its own, so that a hit names
    // the surface that caused it.
    const bool comes_after = HAS_MESH_OPERANDS && is_mesh_step(step.x) && crossed != NO_INDEX && !is_mesh_step(crossed);
    const Classification side =
        classify_surface(geometry, step.x, ray, comes_after ? nextafter(t, -INFINITY) : t, tmax, step.x == crossed);
    if (side.t_next < segment.t_next) {
      resume->step = at;
      resume->earlier = segment;
      segment.t_next = side.t_next;
      segment.surface = step.x;
      if (HAS_MESH_OPERANDS) segment.triangle = side.triangle;
    }
    // A CPU then starts on the next step before this one's division has ended.
    jump = PREDICTED(side.inside) ? step.y >> 16 : step.y & 0xFFFF;
  }
  segment.terminal = jump;
  return segment;
}

// The length of ray that lies within the cell's tolerance of the surface that ends a segment. The tolerance is along
// the normal, so grazing rays see no zero-thickness skin either. Where no faces are coincident, only the ray's own
// rounding error counts, so edges stay sharp.
INLINE float crossing_tolerance(const Geometry* geometry, Segment segment, Ray ray, float tolerance) {
  const float3 point = point_at(ray, segment.t_next);
  float normal_rate = max_abs(ray.direction);

  if (tolerance > 0) {
    const float3 normal = surface_normal(geometry, segment.surface / sizeof(Surface), segment.triangle, point);
    normal_rate = max(fabs(dot3(normal, ray.direction)), 1e-6f * normal_rate);
  }

  return fast_div(tolerance + 0.5f * ROUNDING_ERROR * (max_abs(ray.origin) + max_abs(point)), normal_rate);
}

// As `min_thickness`: no crossing is waiting to be confirmed.
#define NO_CHANGE -1.0f

INLINE bool is_solid(uint terminal) { return terminal != TERMINAL_EMPTY; }

// Finds the first entry or exit after which the ray stays on its new side for longer than the tolerance. That one rule
// regularizes the booleans: it removes the skin of a flush cutter and the seam between touching solids.
INLINE bool intersect_cell(const Geometry* geometry, NodeRef ref, Ray ray, const SlabRay* slabs, float tmin, Hit* hit) {
  const Cell cell = geometry->cells[ref & REF_INDEX_MASK];
  const float2 range = intersect_box(slabs, cell.low.xyz, cell.high.xyz, tmin, hit->t);
  if (range.x > range.y) return false;

  Segment before = {0, range.x, NO_INDEX, NO_INDEX}, change = before;
  ResumePoint resume = {NO_INDEX, before};
  bool was_solid = false, backed_up = false, found = false;
  float min_thickness = NO_CHANGE;
  do {
    const Segment next = classify_segment(geometry, as_uint(cell.high.w), ray, before.t_next,
                                          range.y + (range.y - range.x), before.surface, &resume);
    if (before.surface == NO_INDEX) was_solid = is_solid(next.terminal);
    if (is_solid(next.terminal) == was_solid) {
      min_thickness = NO_CHANGE;
    } else if (min_thickness == NO_CHANGE) {
      min_thickness = crossing_tolerance(geometry, before, ray, cell.low.w);
      change = before;
      change.terminal = was_solid ? before.terminal | HIT_EXITING : next.terminal;
    } else if (HAS_MESH_OPERANDS && !was_solid && next.terminal != before.terminal) {
      // A flush face that brings another material brings its textures too.
      change.surface = before.surface;
      change.triangle = before.triangle;
    }
    before = next;

    if (min_thickness != NO_CHANGE && next.t_next > change.t_next + min_thickness) {
      if (change.t_next - min_thickness < range.x && !backed_up) {
        // The search may have started inside such a skin, so restart before it.
        backed_up = true;
        before.t_next = change.t_next - 2 * min_thickness;
        before.surface = NO_INDEX;
      } else {
        found = change.t_next >= range.x;
        // Of flush faces, the one whose material holds behind them all is seen.
        if (!was_solid) change.terminal = next.terminal;
        was_solid = !was_solid;
      }
      min_thickness = NO_CHANGE;
    }
    // An unconfirmed crossing is followed beyond the cell, until it is confirmed or reversed.
  } while (!found && before.t_next <= (min_thickness == NO_CHANGE ? range.y : FLT_MAX));

  if (found) {
    hit->t = change.t_next;
    hit->surface = change.surface / sizeof(Surface);
    hit->triangle = change.triangle;
    hit->cell = ref & REF_INDEX_MASK;
    hit->terminal = change.terminal;
  }
  return found;
}
