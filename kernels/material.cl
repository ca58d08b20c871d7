// glTF's metallic-roughness model: a GGX reflection over either a matte base or glass.
//
// Directions are in a frame whose z is the shading normal, and point away from the surface.
#include "random.cl"

// Below this GGX width a surface is a perfect mirror.
#define SMOOTH 1e-3f

typedef struct {
  float3 color;
  float metallic, specular;
  float alpha;  // The GGX width.
  float eta;    // The index of refraction behind the surface over that in front.
  bool is_glass;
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

INLINE float luminance(float3 color) { return dot3(color, (float3)(0.2126f, 0.7152f, 0.0722f)); }

INLINE float glass_share(const global Material* material) { return material->transmission * (1 - material->metallic); }

INLINE Bsdf bsdf_of(const global Material* material, bool entering, bool is_glass) {
  // What is not glass holds all of the metal.
  const float metallic = is_glass ? 0 : quotient(material->metallic, max(1 - glass_share(material), 1e-6f));
  const float eta = entering || !is_glass ? material->ior : reciprocal(material->ior);
  const Bsdf bsdf = {material->color.xyz, metallic, material->specular, square(material->roughness), eta, is_glass};
  return bsdf;
}

// The cosine of the refracted ray; zero for total internal reflection.
INLINE float refracted_cosine(float cosine, float eta) {
  return square_root(max(1 - quotient(1 - square(cosine), square(eta)), 0.0f));
}

INLINE float dielectric_reflectance(const Bsdf* bsdf, float cosine) {
  const float eta = bsdf->eta, inner = refracted_cosine(cosine, eta);
  if (inner == 0) return 1;
  const float s = quotient(cosine - eta * inner, cosine + eta * inner);
  const float p = quotient(eta * cosine - inner, eta * cosine + inner);
  return bsdf->specular * 0.5f * (s * s + p * p);
}

// What a facet reflects, given what it would as a dielectric. Metal follows Schlick's approximation.
INLINE float3 facet_reflectance(const Bsdf* bsdf, float cosine, float dielectric) {
  const float grazing = square(square(1 - cosine)) * (1 - cosine);
  return mix((float3)(dielectric), bsdf->color + (1 - bsdf->color) * grazing, bsdf->metallic);
}

INLINE float3 matte_color(const Bsdf* bsdf) { return bsdf->is_glass ? 0 : bsdf->color * (1 - bsdf->metallic); }

INLINE float3 reflect(float3 out, float3 normal) { return 2 * dot3(out, normal) * normal - out; }

INLINE float3 refract(float3 out, float3 normal, float eta) {
  const float cosine = dot3(out, normal), ratio = reciprocal(eta);
  return (cosine * ratio - refracted_cosine(cosine, eta)) * normal - out * ratio;
}

INLINE float ggx_density(float alpha, float3 facet) {
  return quotient(square(alpha), PI * square(square(facet.x) + square(facet.y) + square(alpha * facet.z)));
}

// Smith's Lambda: the facet area that is hidden from a direction, over the area that it sees.
INLINE float ggx_hidden(float alpha, float3 v) {
  const float tangent2 = quotient(square(v.x) + square(v.y), max(square(v.z), 1e-12f));
  return 0.5f * (square_root(1 + square(alpha) * tangent2) - 1);
}

// A facet normal as seen from `out`, by sampling a spherical cap (Dupuy and Benyoub 2023).
INLINE float3 sample_facet(float alpha, float3 out, float2 u) {
  if (alpha < SMOOTH) return (float3)(0, 0, 1);
  const float3 stretch = (float3)(alpha, alpha, 1), view = unit(out * stretch);
  return unit((around_z(1 - u.x * (1 + view.z), u.y) + view) * stretch);
}

// How often an opaque surface samples its reflection rather than its base.
INLINE float reflection_chance(const Bsdf* bsdf, float3 out) {
  const float dielectric = dielectric_reflectance(bsdf, out.z);
  const float shiny = luminance(facet_reflectance(bsdf, out.z, dielectric));
  const float matte = luminance(matte_color(bsdf)) * (1 - dielectric);
  return matte == 0 ? 1 : shiny == 0 ? 0 : clamp(quotient(shiny, shiny + matte), 0.1f, 0.9f);
}

// For light that arrives from `in`, on the same side as `out`. A perfect mirror adds nothing.
INLINE Response evaluate_bsdf(const Bsdf* bsdf, float3 out, float3 in) {
  Response response = {(float3)(0), 0};
  if (in.z <= 0) return response;
  const bool rough = bsdf->alpha >= SMOOTH;
  const float3 facet = unit(out + in);
  const float cosine = rough ? dot3(out, facet) : out.z, dielectric = dielectric_reflectance(bsdf, cosine);
  const float chance = bsdf->is_glass ? dielectric : reflection_chance(bsdf, out);

  response.value = matte_color(bsdf) * ((1 - dielectric) * in.z * M_1_PI_F);
  response.pdf = bsdf->is_glass ? 0 : (1 - chance) * in.z * M_1_PI_F;
  if (rough) {
    const float density = quotient(ggx_density(bsdf->alpha, facet), 4 * out.z);
    const float seen = 1 + ggx_hidden(bsdf->alpha, out);
    response.value +=
        facet_reflectance(bsdf, cosine, dielectric) * quotient(density, seen + ggx_hidden(bsdf->alpha, in));
    response.pdf += chance * quotient(density, seen);
  }
  return response;
}

INLINE Scattering sample_bsdf(const Bsdf* bsdf, float3 out, Random* random) {
  const float2 u = uniform2(random);
  const float3 facet = sample_facet(bsdf->alpha, out, u);
  const float cosine = dot3(out, facet), dielectric = dielectric_reflectance(bsdf, cosine);
  const float chance = bsdf->is_glass ? dielectric : reflection_chance(bsdf, out);
  const bool reflects = uniform(random) < chance;

  Scattering scattering = {reflect(out, facet), (float3)(0), 0};
  if (reflects && bsdf->alpha < SMOOTH) {
    scattering.weight = facet_reflectance(bsdf, cosine, dielectric) * reciprocal(chance);
  } else if (!reflects && bsdf->is_glass) {
    scattering.direction = refract(out, facet, bsdf->eta);
    const float seen = 1 + ggx_hidden(bsdf->alpha, out), hidden = ggx_hidden(bsdf->alpha, scattering.direction);
    if (scattering.direction.z < 0) scattering.weight = bsdf->color * quotient(seen, seen + hidden);
  } else {
    if (!reflects) scattering.direction = around_z(square_root(1 - u.x), u.y);
    const Response response = evaluate_bsdf(bsdf, out, scattering.direction);
    if (response.pdf > 0) scattering.weight = response.value * reciprocal(response.pdf);
    scattering.pdf = response.pdf;
  }
  return scattering;
}
