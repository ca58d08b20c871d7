// The BSDF: glTF's metallic-roughness model, a GGX reflection over either a diffuse base or a dielectric; and the
// Henyey-Greenstein phase function.
//
// Directions are in the shading frame, whose z is the normal, and point away from the surface. In a medium z faces the
// incoming ray.
#include "shading/material.cl"
#include "util/sampler.cl"

// Below this a lobe is perfectly specular.
#define MIN_GGX_ALPHA 1e-3f

typedef enum { OPAQUE, GLASS, THIN_GLASS, PHASE_FUNCTION } Lobes;

// For one outgoing direction.
typedef struct {
  Lobes lobes;
  float3 color;
  float metallic, specular;
  float alpha;              // GGX alpha, or the phase function's g.
  float eta;                // The relative index of refraction.
  float specular_albedo;    // The specular layer's albedo, which the diffuse base does not receive.
  float multiscatter_gain;  // Multiple scattering, as a fraction of single scattering.
  float3 tint;         // How far an opaque dielectric's Fresnel term is moved towards `specular`. It may be negative.
  float white_albedo;  // The specular layer's albedo, were its Fresnel term 1.
  float sheen_alpha;   // If not zero, the diffuse lobe is one of sheen.
} Bsdf;

typedef struct {
  float3 value;  // The BSDF times the cosine.
  float pdf;     // Of `sample_bsdf`.
} BsdfEval;

typedef struct {
  float3 direction;
  float3 weight;  // Zero ends the path.
  float pdf;      // Zero for a delta lobe.
} BsdfSample;

INLINE bool is_phase_function(const Bsdf* bsdf) { return HAS_SCATTERING && bsdf->lobes == PHASE_FUNCTION; }
INLINE bool is_thin_glass(const Bsdf* bsdf) { return HAS_TRANSPARENT_SHADOWS && bsdf->lobes == THIN_GLASS; }
INLINE bool is_opaque(const Bsdf* bsdf) { return !(HAS_GLASS || HAS_TRANSPARENT_SHADOWS) || bsdf->lobes == OPAQUE; }
INLINE bool is_specular(const Bsdf* bsdf) { return !is_phase_function(bsdf) && bsdf->alpha < MIN_GGX_ALPHA; }

// Whether transmission leaves the direction unchanged.
INLINE bool is_null_interface(const Bsdf* bsdf) {
  return HAS_TRANSPARENT_SHADOWS && !is_opaque(bsdf) && is_specular(bsdf) && (is_thin_glass(bsdf) || bsdf->eta == 1);
}

// The cosine of the refracted ray; zero for total internal reflection.
INLINE float refracted_cosine(float cosine, float eta) {
  return fast_sqrt(max(square(eta) - 1 + square(cosine), 0.0f)) * fast_rcp(eta);
}

INLINE float fresnel_dielectric(const Bsdf* bsdf, float cosine) {
  const float eta = bsdf->eta, inner = refracted_cosine(cosine, eta);
  if (inner == 0) return is_opaque(bsdf) ? bsdf->specular : 1;
  const float s = fast_div(cosine - eta * inner, cosine + eta * inner);
  const float p = fast_div(eta * cosine - inner, eta * cosine + inner);
  return bsdf->specular * 0.5f * (s * s + p * p);
}

// Single scattering only, with an estimate of `specular_albedo`. `compensate_energy` corrects both.
INLINE Bsdf bsdf_of(const MaterialPoint* material_point, Lobes lobes, float eta, float cosine) {
  // The opaque lobe is chosen with probability 1 - transmission, so its metallic fraction is renormalized.
  const float metallic =
      lobes != OPAQUE ? 0 : fast_div(metallic_of(material_point), max(1 - transmission_weight(material_point), 1e-6f));
  // An index-matched interface does not scatter.
  const float roughness = lobes == GLASS && eta == 1 ? 0 : roughness_of(material_point);
  Bsdf bsdf = {lobes, color_of(material_point), metallic, specular_of(material_point), square(roughness), eta};
  if (HAS_SPECULAR_COLOR && lobes == OPAQUE) {
    const float head_on = square(fast_div(eta - 1, eta + 1));
    const float3 colored =
        head_on * material_point->material->specular_color.xyz * material_point->textures.specular_color;
    bsdf.tint = (min(colored, 1.0f) - head_on) * fast_rcp(1 - head_on);
    bsdf.white_albedo = 1;
  }
  // A rough surface does not turn into a mirror at a grazing angle.
  if (bsdf.specular > 0) bsdf.specular_albedo = fresnel_dielectric(&bsdf, lerp(cosine, 1.0f, roughness));
  return bsdf;
}

INLINE Bsdf phase_function_bsdf(float anisotropy) {
  const Bsdf bsdf = {PHASE_FUNCTION, (float3)(1), 0, 0, anisotropy, 1, 0, 0};
  return bsdf;
}

INLINE float4 bilinear_albedos(const global float4* first, float2 blend) {
  const global float4* next_row = first + ALBEDO_COSINES;
  return lerp(lerp(first[0], first[1], blend.x), lerp(next_row[0], next_row[1], blend.x), blend.y);
}

INLINE float4 tabulated_albedos(const global float4* table, float cosine, float alpha, float eta) {
  const float contrast = fast_div(eta - 1, eta + 1);
  const float3 uv =
      (float3)(fast_sqrt(cosine), fast_sqrt(alpha), 0.5f + copysign(0.5f * fast_sqrt(fabs(contrast)), contrast));
  const float3 at = min(uv, 0.9999f) * (float3)(ALBEDO_COSINES - 1, ALBEDO_ROUGHNESSES - 1, ALBEDO_ETAS - 1);
  const int3 corner = convert_int3(at);
  const float3 blend = at - convert_float3(corner);
  const int row = ALBEDO_COSINES, slice = row * ALBEDO_ROUGHNESSES;
  const global float4* a = table + corner.x + row * corner.y + slice * corner.z;
  return lerp(bilinear_albedos(a, blend.xy), bilinear_albedos(a + slice, blend.xy), blend.z);
}

// Multiple-scattering compensation by scaling single scattering (Turquin 2019), and albedo scaling of the base.
INLINE void compensate_energy(Bsdf* bsdf, const global float4* table, float cosine) {
  if (is_specular(bsdf) || (is_opaque(bsdf) && bsdf->specular == 0 && bsdf->metallic == 0)) return;
  const float4 albedos = tabulated_albedos(table, cosine, bsdf->alpha, bsdf->eta);
  bsdf->specular_albedo = bsdf->specular * albedos.y;
  bsdf->white_albedo = albedos.x;
  bsdf->multiscatter_gain = fast_rcp(bsdf->lobes == GLASS ? lerp(albedos.z, albedos.w, bsdf->specular) : albedos.x) - 1;
}

// A dielectric's reflectance or albedo under `tint`. `white` is what it would be, were the Fresnel term 1.
INLINE float3 tinted(const Bsdf* bsdf, float dielectric, float white) {
  return HAS_SPECULAR_COLOR ? max(dielectric + bsdf->tint * (bsdf->specular * white - dielectric), 0.0f) : dielectric;
}

INLINE float dielectric_albedo(const Bsdf* bsdf) {
  return max3(tinted(bsdf, bsdf->specular_albedo, bsdf->white_albedo));
}

// Blends the dielectric Fresnel term with Schlick's approximation for metal.
INLINE float3 microfacet_fresnel(const Bsdf* bsdf, float cosine, float dielectric) {
  if (!is_opaque(bsdf)) return dielectric * (1 + bsdf->multiscatter_gain);
  const float grazing = square(square(1 - cosine)) * (1 - cosine);
  const float3 metal = (bsdf->color + (1 - bsdf->color) * grazing) * (1 + bsdf->multiscatter_gain * bsdf->color);
  return lerp(tinted(bsdf, dielectric, 1), metal, bsdf->metallic);
}

INLINE float3 diffuse_albedo(const Bsdf* bsdf) {
  return is_opaque(bsdf) ? bsdf->color * ((1 - bsdf->metallic) * (1 - dielectric_albedo(bsdf))) : 0;
}

INLINE float3 reflect(float3 wo, float3 normal) { return 2 * dot3(wo, normal) * normal - wo; }

INLINE float3 refract(float3 wo, float3 normal, float eta) {
  const float cosine = dot3(wo, normal), ratio = fast_rcp(eta);
  return (cosine * ratio - refracted_cosine(cosine, eta)) * normal - wo * ratio;
}

INLINE float3 flipped(float3 v) { return (float3)(v.xy, -v.z); }

INLINE float ggx_d(float alpha, float3 facet) {
  return fast_div(square(alpha), PI * square(square(facet.x) + square(facet.y) + square(alpha * facet.z)));
}

// Smith's Lambda.
INLINE float ggx_lambda(float alpha, float3 v) {
  const float tangent2 = fast_div(square(v.x) + square(v.y), max(square(v.z), 1e-12f));
  return 0.5f * (fast_sqrt(1 + square(alpha) * tangent2) - 1);
}

// Bounded VNDF sampling (Eto and Tokuyoshi 2023): leaves out the part of the cap that only reflects into the surface,
// which at full roughness would end most paths.
INLINE float vndf_cap_bound(const Bsdf* bsdf, float3 wo) {
  const float width2 = square(bsdf->alpha), s2 = square(1 + fast_sqrt(square(wo.x) + square(wo.y)));
  return is_opaque(bsdf) ? fast_div((1 - width2) * s2, s2 + width2 * square(wo.z)) : 1;
}

// Samples a visible normal by spherical caps (Dupuy and Benyoub 2023).
INLINE float3 sample_ggx_vndf(const Bsdf* bsdf, float3 wo, float2 u) {
  const float3 stretch = (float3)(bsdf->alpha, bsdf->alpha, 1), view = normalized(wo * stretch);
  return normalized((spherical_direction(u.x * (1 + vndf_cap_bound(bsdf, wo) * view.z), u.y) + view) * stretch);
}

// Over the Lambertian BRDF: Estevez and Kulla's (2017) distribution, with Neubelt and Pettineo's (2013) visibility.
INLINE float sheen_lobe(float alpha, float3 wo, float3 wi) {
  const float3 halfway = wo + wi;
  const float sine2 = fast_div(square(halfway.x) + square(halfway.y), dot3(halfway, halfway));
  return fast_div((2 + fast_rcp(alpha)) * powr(max(sine2, 1e-20f), 0.5f * fast_rcp(alpha)),
                  8 * (wo.z + wi.z - wo.z * wi.z));
}

// Forward scattering is along -z.
INLINE float henyey_greenstein(float g, float3 wi) {
  const float spread = square(wi.x) + square(wi.y) + square(wi.z + g);
  return fast_div(1 - g * g, 4 * PI * spread * fast_sqrt(spread));
}

// The usual inverse CDF divides by g. This form is the same, and holds at g = 0.
INLINE float3 sample_henyey_greenstein(float g, float2 u) {
  const float root = fast_div(1 - g, 1 + g - 2 * g * u.x);
  return flipped(spherical_direction(2 * u.x * square(root) * (1 + g - g * u.x), u.y));
}

// The probability that an opaque surface samples its specular lobe.
INLINE float specular_probability(const Bsdf* bsdf) {
  const float specular_weight = lerp(dielectric_albedo(bsdf), max(luminance(bsdf->color), 0.04f), bsdf->metallic);
  const float diffuse_weight = luminance(diffuse_albedo(bsdf));
  return diffuse_weight == 0    ? 1
         : specular_weight == 0 ? 0
                                : clamp(fast_div(specular_weight, specular_weight + diffuse_weight), 0.1f, 0.9f);
}

// `wi` may be on either side. Delta lobes contribute nothing.
INLINE BsdfEval evaluate_bsdf(const Bsdf* bsdf, float3 wo, float3 wi) {
  if (is_phase_function(bsdf)) {
    const BsdfEval phase = {(float3)(henyey_greenstein(bsdf->alpha, wi)), henyey_greenstein(bsdf->alpha, wi)};
    return phase;
  }
  const float probability = is_opaque(bsdf) ? specular_probability(bsdf) : 1, lambert = max(wi.z, 0.0f) * M_1_PI_F;
  BsdfEval eval = {diffuse_albedo(bsdf) * lambert, (1 - probability) * lambert};
  if (HAS_SHEEN && bsdf->sheen_alpha > 0 && wi.z > 0) eval.value *= sheen_lobe(bsdf->sheen_alpha, wo, wi);
  const bool transmits = !is_opaque(bsdf) && wi.z < 0, refracts = transmits && !is_thin_glass(bsdf);
  if (is_specular(bsdf) || probability == 0 || (wi.z <= 0 && !transmits)) return eval;

  // Thin transmission is the mirror image of reflection.
  const float3 halfway = wo + (refracts ? bsdf->eta * wi : transmits ? flipped(wi) : wi);
  const float3 facet = normalized(halfway.z < 0 ? -halfway : halfway);
  const float cosine = dot3(wo, facet), inner = -dot3(wi, facet);
  if (cosine <= 0 || (refracts && inner <= 0)) return eval;

  const float dielectric = fresnel_dielectric(bsdf, cosine), seen = 1 + ggx_lambda(bsdf->alpha, wo);
  const float spread = refracts ? fast_div(square(bsdf->eta) * cosine * inner, dot3(halfway, halfway)) : 0.25f;
  const float density = fast_div(ggx_d(bsdf->alpha, facet) * spread, wo.z);
  const float3 fraction = transmits ? bsdf->color * ((1 - dielectric) * (1 + bsdf->multiscatter_gain))
                                    : microfacet_fresnel(bsdf, cosine, dielectric);
  eval.value += fraction * fast_div(density, seen + ggx_lambda(bsdf->alpha, wi));
  const float sampled = seen - 0.5f * (1 - vndf_cap_bound(bsdf, wo));
  eval.pdf += (is_opaque(bsdf) ? probability : transmits ? 1 - dielectric : dielectric) * fast_div(density, sampled);
  return eval;
}

// `pick` chooses the lobe.
INLINE BsdfSample sample_bsdf(const Bsdf* bsdf, float3 wo, float2 u, float pick) {
  if (is_phase_function(bsdf)) {
    const float3 wi = sample_henyey_greenstein(bsdf->alpha, u);
    const BsdfSample phase = {wi, (float3)(1), henyey_greenstein(bsdf->alpha, wi)};
    return phase;
  }
  BsdfSample scattering = {wo, (float3)(0), 0};
  const float probability = is_opaque(bsdf) ? specular_probability(bsdf) : 1;
  if (pick >= probability) {
    scattering.direction = (float3)(sample_disk(u), fast_sqrt(1 - u.x));
  } else {
    const float3 facet = is_specular(bsdf) ? (float3)(0, 0, 1) : sample_ggx_vndf(bsdf, wo, u);
    const float cosine = dot3(wo, facet), dielectric = fresnel_dielectric(bsdf, cosine);
    const bool transmits = !is_opaque(bsdf) && pick >= dielectric;
    scattering.direction = !transmits            ? reflect(wo, facet)
                           : is_thin_glass(bsdf) ? flipped(reflect(wo, facet))
                                                 : refract(wo, facet, bsdf->eta);
    // The sample is on the wrong side. `multiscatter_gain` accounts for its energy.
    if (transmits != (scattering.direction.z < 0)) return scattering;
    if (is_specular(bsdf)) {
      scattering.weight = transmits ? bsdf->color : 1;
      if (is_opaque(bsdf)) scattering.weight = microfacet_fresnel(bsdf, cosine, dielectric) * fast_rcp(probability);
      return scattering;
    }
  }
  const BsdfEval eval = evaluate_bsdf(bsdf, wo, scattering.direction);
  if (eval.pdf > 0) scattering.weight = eval.value * fast_rcp(eval.pdf);
  scattering.pdf = eval.pdf;
  return scattering;
}

// `wo` in the shading frame, clamped to the upper hemisphere against rounding.
INLINE float3 outgoing(Basis basis, float3 direction) {
  const float3 wo = to_local(basis, -direction);
  return (float3)(wo.xy, clamp(wo.z, 1e-6f, 1.0f));
}
