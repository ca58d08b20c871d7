// Rays against a CSG solid, one cell at a time. docs/architecture.md explains the design.
#include "geometry/surface.cl"

// A stretch of a ray over which a cell's verdict stands.
typedef struct {
  uint verdict;
  float until;
  uint surface, triangle;  // What is crossed there.
} Stretch;

// Runs the cell's decision program for the point at t, where the ray has just crossed the surface `crossed`. The
// verdict cannot change before the ray crosses a surface that the program has asked about, so no other state is needed.
INLINE Stretch stretch_from(const Geometry* geometry, uint first_step, Ray ray, float t, float tmax, uint crossed) {
  Stretch stretch = {0, INFINITY, NO_INDEX, NO_INDEX};
  uint at = first_step, jump = 0;
  do {
    if (COUNTS_WORK) ++geometry->work->surfaces;
    at -= jump;
    const Step step = geometry->steps[at];
    const Side side = side_of(geometry, step.x, ray, t, tmax, step.x == crossed);
    if (side.until < stretch.until) {
      stretch.until = side.until;
      stretch.surface = step.x;
      if (HAS_MESH_OPERANDS) stretch.triangle = side.triangle;
    }
    jump = side.inside ? step.y >> 16 : step.y & 0xFFFF;
  } while (jump < VERDICT);
  stretch.verdict = jump;
  return stretch;
}

// How far the ray travels while it is within a cell's tolerance of the surface that ends a stretch. That is measured
// along the normal, so that a grazing ray sees no more skin than one that comes head on. Where no faces are flush,
// only the ray's own rounding is allowed for, so that corners stay sharp.
INLINE float crossing_slack(const Geometry* geometry, Stretch stretch, Ray ray, float tolerance) {
  const float3 point = point_at(ray, stretch.until);
  float speed = magnitude(ray.direction);

  if (tolerance > 0) {
    const float3 normal = surface_normal(geometry, stretch.surface / sizeof(Surface), stretch.triangle, point);
    speed = max(fabs(dot3(normal, ray.direction)), 1e-6f * speed);
  }

  return quotient(tolerance + 0.5f * ROUNDING * (magnitude(ray.origin) + magnitude(point)), speed);
}

// As a slack: the ray is on the side that it was last known to stay on.
#define NO_CHANGE -1.0f

INLINE bool is_solid(uint verdict) { return verdict != VERDICT_EMPTY; }

// Shortens the hit to the first place in the cell where the ray passes into or out of the solid and stays there for
// longer than the tolerance. That one rule removes the skin of a flush cutter and the seam between touching solids.
INLINE bool meet_cell(const Geometry* geometry, uint link, Ray ray, const Slabs* slabs, float tmin, Hit* hit) {
  const Cell cell = geometry->cells[link & LINK_INDEX_MASK];
  const float2 range = clip_to_box(slabs, cell.low.xyz, cell.high.xyz, tmin, hit->t);
  if (range.x > range.y) return false;

  Stretch behind = {0, range.x, NO_INDEX, NO_INDEX}, change = behind;
  bool was_solid = false, backed_up = false, found = false;
  float slack = NO_CHANGE;
  do {
    const Stretch ahead =
        stretch_from(geometry, as_uint(cell.high.w), ray, behind.until, range.y + (range.y - range.x), behind.surface);
    if (behind.surface == NO_INDEX) was_solid = is_solid(ahead.verdict);
    if (is_solid(ahead.verdict) == was_solid) {
      slack = NO_CHANGE;
    } else if (slack == NO_CHANGE) {
      slack = crossing_slack(geometry, behind, ray, cell.low.w);
      change = behind;
      change.verdict = was_solid ? behind.verdict | BODY_LEFT : ahead.verdict;
    }
    behind = ahead;

    if (slack != NO_CHANGE && ahead.until > change.until + slack) {
      if (change.until - slack < range.x && !backed_up) {
        // The walk may have begun inside a skin. Begin again from before it.
        backed_up = true;
        behind.until = change.until - 2 * slack;
        behind.surface = NO_INDEX;
      } else {
        found = change.until >= range.x;
        was_solid = !was_solid;
      }
      slack = NO_CHANGE;
    }
    // A change that began in the cell is followed out of it, until it has lasted or is undone.
  } while (!found && behind.until <= (slack == NO_CHANGE ? range.y : FLT_MAX));

  if (found) {
    hit->t = change.until;
    hit->surface = change.surface / sizeof(Surface);
    hit->triangle = change.triangle;
    hit->cell = link & LINK_INDEX_MASK;
    hit->body = change.verdict;
  }
  return found;
}
