// Rays against a CSG solid, one cell at a time. docs/architecture.md explains the design.
#include "surface.cl"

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

// How far the ray travels while it is within a cell's tolerance of the surface that ends a stretch. Between flush faces
// that is measured along the normal, so that a grazing ray sees no more skin than one that comes head on. Elsewhere it
// is measured along the ray, which takes less off a corner.
INLINE float crossing_slack(const Geometry* geometry, Stretch stretch, Ray ray, float tolerance) {
  const float3 point = point_at(ray, stretch.until);
  float speed = magnitude(ray.direction);

  if (signbit(tolerance)) {
    const float3 normal = surface_normal(geometry, stretch.surface & STEP_SURFACE_MASK, stretch.triangle, point);
    speed = max(fabs(dot3(normal, ray.direction)), 1e-6f * speed);
  }

  return native_divide(fabs(tolerance) + 0.5f * ROUNDING * (magnitude(ray.origin) + magnitude(point)), speed);
}

INLINE bool is_solid(uint verdict) { return verdict != VERDICT_EMPTY; }

// Shortens the hit to the first place in the cell where the ray passes into or out of the solid and stays there for
// longer than the tolerance. That one rule removes the skin of a flush cutter and the seam between touching solids.
INLINE bool meet_cell(const Geometry* geometry, uint link, Ray ray, const Slabs* slabs, float tmin, Hit* hit) {
  const Cell cell = geometry->cells[link & LINK_INDEX_MASK];
  const float2 range = clip_to_box(slabs, cell.low.xyz, cell.high.xyz, tmin, hit->t);
  if (range.x > range.y) return false;

  const Stretch start = {0, range.x, NO_INDEX, NO_INDEX};
  Stretch behind = start;
  bool was_solid = false, changing = false, backed_up = false;
  Hit change = *hit;
  float slack = 0;
  for (;;) {
    const float t = behind.until;
    const Stretch ahead =
        stretch_from(geometry, as_uint(cell.high.w), ray, t, range.y + (range.y - range.x), behind.surface);
    if (behind.surface == NO_INDEX) was_solid = is_solid(ahead.verdict);

    if (is_solid(ahead.verdict) == was_solid) {
      changing = false;
    } else if (!changing) {
      changing = true;
      slack = crossing_slack(geometry, behind, ray, cell.low.w);
      change.t = t;
      change.surface = behind.surface & STEP_SURFACE_MASK;
      change.triangle = behind.triangle;
      change.body = was_solid ? behind.verdict | BODY_LEFT : ahead.verdict;
    }
    behind = ahead;

    if (changing && ahead.until > change.t + slack) {
      changing = false;
      if (change.t - slack < range.x && !backed_up) {
        // The walk may have begun inside a skin. Begin again from before it.
        backed_up = true;
        behind = start;
        behind.until = change.t - 2 * slack;
      } else if (change.t >= range.x) {
        *hit = change;
        return true;
      } else {
        was_solid = !was_solid;
      }
    }
    // A change that began in the cell is followed out of it, until it has lasted or is undone.
    if (!(behind.until <= (changing ? FLT_MAX : range.y))) return false;
  }
}
