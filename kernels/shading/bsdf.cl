// How light scatters: glTF's metallic-roughness model, a GGX reflection over either a matte base or glass; and the
// Henyey-Greenstein phase function of a particle.
//
// Directions are in a frame whose z is the shading normal, and point away from the surface. A particle faces the ray.
#include "shading/texture.cl"
#include "util/sampler.cl"

// Below this GGX width a surface is a perfect mirror.
#define SMOOTH 1e-3f

typedef enum { OPAQUE, GLASS, THIN_GLASS, PARTICLE } Lobes;

// For one outgoing direction.
typedef struct {
  Lobes lobes;
  float3 color;
  float metallic, specular;
  float alpha;  // The GGX width, or a particle's anisotropy.
  float eta;    // The index of refraction behind the surface over that in front.
  float coat;   // The share of light that never reaches the matte base.
  float gain;   // What bounces between facets add, as a share of the first bounce.
} Bsdf;

typedef struct {
  float3 value;  // The BSDF times the cosine.
  float pdf;     // Of `sample_bsdf` picking that direction.
} Response;

typedef struct {
  float3 direction;
  float3 weight;  // Zero ends the path.
  float pdf;      // Zero where sampling a light could not have found the direction.
} Scattering;

INLINE bool is_particle(const Bsdf* bsdf) { return HAS_HAZE && bsdf->lobes == PARTICLE; }
INLINE bool is_thin_glass(const Bsdf* bsdf) { return HAS_VEILS && bsdf->lobes == THIN_GLASS; }
INLINE bool is_opaque(const Bsdf* bsdf) { return !(HAS_GLASS || HAS_VEILS) || bsdf->lobes == OPAQUE; }
INLINE bool is_smooth(const Bsdf* bsdf) { return !is_particle(bsdf) && bsdf->alpha < SMOOTH; }

// Whether what passes through goes straight on.
INLINE bool is_clear(const Bsdf* bsdf) {
  return HAS_VEILS && !is_opaque(bsdf) && is_smooth(bsdf) && (is_thin_glass(bsdf) || bsdf->eta == 1);
}

// The cosine of the refracted ray; zero for total internal reflection.
INLINE float refracted_cosine(float cosine, float eta) {
  return square_root(max(square(eta) - 1 + square(cosine), 0.0f)) * reciprocal(eta);
}

INLINE float dielectric_reflectance(const Bsdf* bsdf, float cosine) {
  const float eta = bsdf->eta, inner = refracted_cosine(cosine, eta);
  if (inner == 0) return is_opaque(bsdf) ? bsdf->specular : 1;
  const float s = quotient(cosine - eta * inner, cosine + eta * inner);
  const float p = quotient(eta * cosine - inner, eta * cosine + inner);
  return bsdf->specular * 0.5f * (s * s + p * p);
}

// With one bounce on the facets, and an estimate of the coat: `conserve_energy` puts both right.
INLINE Bsdf bsdf_of(Finish finish, Lobes lobes, float eta, float cosine) {
  // What is not glass holds all of the metal.
  const float metallic = lobes != OPAQUE ? 0 : quotient(metallic_of(finish), max(1 - glass_share(finish), 1e-6f));
  // Facets between equal indices bend nothing.
  const float roughness = lobes == GLASS && eta == 1 ? 0 : roughness_of(finish);
  Bsdf bsdf = {lobes, color_of(finish), metallic, finish.material->specular, square(roughness), eta, 0, 0};
  // A rough surface does not turn into a mirror at a grazing angle.
  if (bsdf.specular > 0) bsdf.coat = dielectric_reflectance(&bsdf, lerp(cosine, 1.0f, roughness));
  return bsdf;
}

INLINE Bsdf particle_bsdf(float anisotropy) {
  const Bsdf bsdf = {PARTICLE, (float3)(1), 0, 0, anisotropy, 1, 0, 0};
  return bsdf;
}

INLINE float4 tabulated_albedos(const global float4* table, float cosine, float alpha, float eta) {
  const float contrast = quotient(eta - 1, eta + 1);
  const float3 place =
      (float3)(square_root(cosine), square_root(alpha), 0.5f + copysign(0.5f * square_root(fabs(contrast)), contrast));
  const float3 at = min(place, 0.9999f) * (float3)(ALBEDO_COSINES - 1, ALBEDO_ROUGHNESSES - 1, ALBEDO_ETAS - 1);
  const int3 corner = convert_int3(at);
  const float3 blend = at - convert_float3(corner);
  const int row = ALBEDO_COSINES, slice = row * ALBEDO_ROUGHNESSES;
  const global float4* a = table + corner.x + row * corner.y + slice * corner.z;
  const global float4* b = a + slice;
  return lerp(lerp(lerp(a[0], a[1], blend.x), lerp(a[row], a[row + 1], blend.x), blend.y),
              lerp(lerp(b[0], b[1], blend.x), lerp(b[row], b[row + 1], blend.x), blend.y), blend.z);
}

// Gives back the light that bounces between facets by scaling the first bounce (Turquin 2019), and leaves the base
// just what the coat does not reflect.
INLINE void conserve_energy(Bsdf* bsdf, const global float4* table, float cosine) {
  if (is_smooth(bsdf) || (is_opaque(bsdf) && bsdf->specular == 0 && bsdf->metallic == 0)) return;
  const float4 albedos = tabulated_albedos(table, cosine, bsdf->alpha, bsdf->eta);
  bsdf->coat = bsdf->specular * albedos.y;
  bsdf->gain = reciprocal(bsdf->lobes == GLASS ? lerp(albedos.z, albedos.w, bsdf->specular) : albedos.x) - 1;
}

// What a facet reflects, given what it would as a dielectric. Metal follows Schlick's approximation.
INLINE float3 facet_reflectance(const Bsdf* bsdf, float cosine, float dielectric) {
  if (!is_opaque(bsdf)) return dielectric * (1 + bsdf->gain);
  const float grazing = square(square(1 - cosine)) * (1 - cosine);
  const float3 metal = (bsdf->color + (1 - bsdf->color) * grazing) * (1 + bsdf->gain * bsdf->color);
  return lerp((float3)(dielectric), metal, bsdf->metallic);
}

INLINE float3 matte_color(const Bsdf* bsdf) {
  return is_opaque(bsdf) ? bsdf->color * ((1 - bsdf->metallic) * (1 - bsdf->coat)) : 0;
}

INLINE float3 reflect(float3 out, float3 normal) { return 2 * dot3(out, normal) * normal - out; }

INLINE float3 refract(float3 out, float3 normal, float eta) {
  const float cosine = dot3(out, normal), ratio = reciprocal(eta);
  return (cosine * ratio - refracted_cosine(cosine, eta)) * normal - out * ratio;
}

INLINE float3 flipped(float3 v) { return (float3)(v.xy, -v.z); }

INLINE float ggx_density(float alpha, float3 facet) {
  return quotient(square(alpha), PI * square(square(facet.x) + square(facet.y) + square(alpha * facet.z)));
}

// Smith's Lambda: the facet area that is hidden from a direction, over the area that it sees.
INLINE float ggx_hidden(float alpha, float3 v) {
  const float tangent2 = quotient(square(v.x) + square(v.y), max(square(v.z), 1e-12f));
  return 0.5f * (square_root(1 + square(alpha) * tangent2) - 1);
}

// The share of the cap's lower part that is worth sampling. The rest only reflects into the surface, which at full
// roughness would end most paths (Eto and Tokuyoshi 2023).
INLINE float cap_depth(const Bsdf* bsdf, float3 out) {
  const float width2 = square(bsdf->alpha), s2 = square(1 + square_root(square(out.x) + square(out.y)));
  return is_opaque(bsdf) ? quotient((1 - width2) * s2, s2 + width2 * square(out.z)) : 1;
}

// A facet normal as seen from `out`, by sampling a spherical cap (Dupuy and Benyoub 2023).
INLINE float3 sample_facet(const Bsdf* bsdf, float3 out, float2 u) {
  const float3 stretch = (float3)(bsdf->alpha, bsdf->alpha, 1), view = unit(out * stretch);
  return unit((below_pole(u.x * (1 + cap_depth(bsdf, out) * view.z), u.y) + view) * stretch);
}

// Light goes on along -z.
INLINE float phase_density(float g, float3 in) {
  const float spread = square(in.x) + square(in.y) + square(in.z + g);
  return quotient(1 - g * g, 4 * PI * spread * square_root(spread));
}

// The usual inverse of the distribution divides by g. This is the same with that multiplied out.
INLINE float3 sample_phase(float g, float2 u) {
  const float root = quotient(1 - g, 1 + g - 2 * g * u.x);
  return flipped(below_pole(2 * u.x * square(root) * (1 + g - g * u.x), u.y));
}

// How often an opaque surface samples its reflection rather than its base.
INLINE float reflection_chance(const Bsdf* bsdf) {
  const float shiny = lerp(bsdf->coat, max(luminance(bsdf->color), 0.04f), bsdf->metallic);
  const float matte = luminance(matte_color(bsdf));
  return matte == 0 ? 1 : shiny == 0 ? 0 : clamp(quotient(shiny, shiny + matte), 0.1f, 0.9f);
}

// For light that arrives from `in`, on either side. A perfectly smooth surface adds nothing but its base.
INLINE Response evaluate_bsdf(const Bsdf* bsdf, float3 out, float3 in) {
  if (is_particle(bsdf)) {
    const Response phase = {(float3)(phase_density(bsdf->alpha, in)), phase_density(bsdf->alpha, in)};
    return phase;
  }
  const float chance = is_opaque(bsdf) ? reflection_chance(bsdf) : 1, lambert = max(in.z, 0.0f) * M_1_PI_F;
  Response response = {matte_color(bsdf) * lambert, (1 - chance) * lambert};
  const bool passes = !is_opaque(bsdf) && in.z < 0, bends = passes && !is_thin_glass(bsdf);
  if (is_smooth(bsdf) || chance == 0 || (in.z <= 0 && !passes)) return response;

  // A thin sheet sends on the mirror image of what it reflects.
  const float3 halfway = out + (bends ? bsdf->eta * in : passes ? flipped(in) : in);
  const float3 facet = unit(halfway.z < 0 ? -halfway : halfway);
  const float cosine = dot3(out, facet), inner = -dot3(in, facet);
  if (cosine <= 0 || (bends && inner <= 0)) return response;

  const float dielectric = dielectric_reflectance(bsdf, cosine), seen = 1 + ggx_hidden(bsdf->alpha, out);
  const float spread = bends ? quotient(square(bsdf->eta) * cosine * inner, dot3(halfway, halfway)) : 0.25f;
  const float density = quotient(ggx_density(bsdf->alpha, facet) * spread, out.z);
  const float3 share =
      passes ? bsdf->color * ((1 - dielectric) * (1 + bsdf->gain)) : facet_reflectance(bsdf, cosine, dielectric);
  response.value += share * quotient(density, seen + ggx_hidden(bsdf->alpha, in));
  const float sampled = seen - 0.5f * (1 - cap_depth(bsdf, out));
  response.pdf += (is_opaque(bsdf) ? chance : passes ? 1 - dielectric : dielectric) * quotient(density, sampled);
  return response;
}

// `pick` chooses between the reflection and the rest.
INLINE Scattering sample_bsdf(const Bsdf* bsdf, float3 out, float2 u, float pick) {
  if (is_particle(bsdf)) {
    const float3 in = sample_phase(bsdf->alpha, u);
    const Scattering phase = {in, (float3)(1), phase_density(bsdf->alpha, in)};
    return phase;
  }
  Scattering scattering = {out, (float3)(0), 0};
  const float chance = is_opaque(bsdf) ? reflection_chance(bsdf) : 1;
  if (pick >= chance) {
    scattering.direction = (float3)(in_disc(u), square_root(1 - u.x));
  } else {
    const float3 facet = is_smooth(bsdf) ? (float3)(0, 0, 1) : sample_facet(bsdf, out, u);
    const float cosine = dot3(out, facet), dielectric = dielectric_reflectance(bsdf, cosine);
    const bool passes = !is_opaque(bsdf) && pick >= dielectric;
    scattering.direction = !passes               ? reflect(out, facet)
                           : is_thin_glass(bsdf) ? flipped(reflect(out, facet))
                                                 : refract(out, facet, bsdf->eta);
    // This light meets another facet, and `gain` stands for it.
    if (passes != (scattering.direction.z < 0)) return scattering;
    if (is_smooth(bsdf)) {
      scattering.weight = passes ? bsdf->color : 1;
      if (is_opaque(bsdf)) scattering.weight = facet_reflectance(bsdf, cosine, dielectric) * reciprocal(chance);
      return scattering;
    }
  }
  const Response response = evaluate_bsdf(bsdf, out, scattering.direction);
  if (response.pdf > 0) scattering.weight = response.value * reciprocal(response.pdf);
  scattering.pdf = response.pdf;
  return scattering;
}

// The direction back along the ray, in the shading frame. Rounding must not put it under the surface.
INLINE float3 outgoing(Basis basis, float3 direction) {
  const float3 out = into_basis(basis, -direction);
  return (float3)(out.xy, clamp(out.z, 1e-6f, 1.0f));
}
