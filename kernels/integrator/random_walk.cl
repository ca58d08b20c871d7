// One step of a random walk: a flight to the next surface or particle, and a turn there. Paths from the camera and
// photons both walk this way.
//
// Radiance grows with the square of the index of refraction. Steps leave that out, so a photon keeps its weight and
// the roulette is fair; `path` applies it where it finds light.
#include "shading/boundary.cl"
#include "shading/bsdf.cl"
#include "shading/medium.cl"

typedef struct {
  Ray ray;
  float3 throughput;  // Zero once the walk has ended.
  Interior interior;
  uint turns;
  uint behind;  // A convex instance that the ray has just bounced off, and so cannot hit; or NO_INDEX.
} Walk;

typedef struct {
  Hit hit;  // Its t is the length of the flight, however that ended.
  bool scatters;
} Flight;

// A walk can leave a mesh through a hole. So often it looks whether there still is a surface ahead.
enum { TURNS_BETWEEN_LOOKS = 32 };

INLINE bool escapes(Flight flight) { return !flight.scatters && !is_hit(flight.hit); }

// How far a walk would get if it met no surface, and how far to look for one.
typedef struct {
  float free_path, reach, limit;
} Range;

INLINE Range endless_range(void) {
  Range range;
  range.free_path = range.reach = range.limit = FLT_MAX;
  return range;
}

INLINE Range range_of(const World* world, const Walk* walk, Random* random) {
  Range range = endless_range();
  if (!is_hazy(world, walk->interior)) return range;
  range.free_path =
      sample_free_path(channels_of(filling_of(world, walk->interior)->scattering), walk->throughput, uniform2(random));
  // A particle that lay within rounding of the surface might be taken for one outside it.
  range.reach = min(range.free_path + 4 * ROUNDING * (magnitude(walk->ray.origin) + range.free_path), FLT_MAX);
  if (walk->turns % TURNS_BETWEEN_LOOKS != TURNS_BETWEEN_LOOKS - 1) range.limit = range.reach;
  return range;
}

// `hit` is what the walk's ray has found within the limit.
INLINE Flight fly(const World* world, Walk* walk, Range range, Hit hit) {
  Flight flight = {hit, false};
  if (!is_hit(hit) && range.limit == FLT_MAX && !is_endless(walk->interior)) {
    walk->interior = 0;
    return flight;
  }
  if (is_hazy(world, walk->interior)) {
    flight.scatters = range.reach < FLT_MAX && hit.t >= range.reach;
    walk->throughput *= free_path_weight(filling_of(world, walk->interior)->scattering.xyz, walk->throughput,
                                         min(hit.t, range.free_path), flight.scatters);
    if (flight.scatters) flight.hit = no_hit(range.free_path);
  }
  walk->throughput *= unabsorbed(world, walk->interior, flight.hit.t);
  return flight;
}

// Where a walk turns.
typedef struct {
  Contact contact;
  Bsdf bsdf;
  Basis basis;
  float3 out;
  Interior before, beyond;
} Vertex;

INLINE Vertex particle_vertex(const World* world, const Walk* walk, float distance) {
  const float3 back = -walk->ray.direction;
  const Vertex vertex = {{point_at(walk->ray, distance), back, back, 0, NO_INDEX, NO_INDEX},
                         particle_bsdf(filling_of(world, walk->interior)->anisotropy),
                         basis_around(back),
                         (float3)(0, 0, 1),
                         walk->interior,
                         walk->interior};
  return vertex;
}

INLINE Bsdf boundary_bsdf(const World* world, const Boundary* boundary, bool is_glass, float cosine) {
  const Lobes lobes = !is_glass ? OPAQUE : boundary->is_thin ? THIN_GLASS : GLASS;
  return bsdf_of(boundary->finish, lobes, eta_of(world, boundary, is_glass), cosine);
}

// Decides by chance, and spends no number on a certainty.
INLINE bool comes_up(float chance, Random* random) { return chance >= 1 || (chance > 0 && uniform(random) < chance); }

INLINE Vertex surface_vertex(const World* world, const Walk* walk, const Boundary* boundary, Random* random) {
  Vertex vertex = {.contact = boundary->contact,
                   .basis = basis_around(boundary->contact.shading_normal),
                   .before = boundary->before,
                   .beyond = boundary->beyond};
  vertex.out = outgoing(vertex.basis, walk->ray.direction);
  const bool is_glass = (HAS_GLASS || HAS_VEILS) && comes_up(glass_share(boundary->finish), random);
  vertex.bsdf = boundary_bsdf(world, boundary, is_glass, vertex.out.z);
  conserve_energy(&vertex.bsdf, world->albedos, vertex.out.z);
  return vertex;
}

// Takes the walk through a surface that does not stop it, and returns whether it did.
INLINE bool slip_through(Walk* walk, const Boundary* boundary, Random* random) {
  if (!HAS_VEILS || comes_up(cover_of(boundary), random)) return false;
  walk->ray = ray_leaving(&boundary->contact, walk->ray.direction);
  walk->interior = boundary->beyond;
  return true;
}

// Going straight through clear glass is no turn: shadow rays do it too.
INLINE bool goes_straight(const Vertex* vertex, Scattering scattering) {
  return is_clear(&vertex->bsdf) && scattering.direction.z < 0;
}

INLINE void turn(Walk* walk, const Vertex* vertex, Scattering scattering) {
  float3 direction = unit(out_of_basis(&vertex->basis, scattering.direction));
  const bool passes = scattering.direction.z < 0;
  // A shading normal can send a ray to the wrong side of the true surface. Its mirror image keeps the energy.
  const float climb = dot3(direction, vertex->contact.normal);
  if (passes != (climb < 0)) direction -= 2 * climb * vertex->contact.normal;
  walk->ray = ray_leaving(&vertex->contact, direction);
  walk->throughput *= scattering.weight;
  walk->behind = passes ? NO_INDEX : vertex->contact.convex;
  walk->interior = passes ? vertex->beyond : vertex->before;
  if (!goes_straight(vertex, scattering)) ++walk->turns;
}

#define ROULETTE_WEIGHT 0.4f

// Ends a faint walk by chance, or makes it that bright again. `most` is below 1 to end one that nothing dims.
INLINE void play_roulette(Walk* walk, float most, Random* random) {
  const float survival = min(max3(walk->throughput) * (1 / ROULETTE_WEIGHT), most);
  if (survival == 1) return;
  walk->throughput *= uniform(random) < survival ? reciprocal(survival) : 0;
}
