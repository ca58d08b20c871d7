// Clearcoat and sheen, each a BSDF of its own over the material's. A layer reflects its albedo and passes the rest to
// what is under it, as in glTF, so the sum conserves energy.
#include "shading/bsdf.cl"

#define CLEARCOAT_IOR 1.5f

INLINE bool has_clearcoat(const MaterialPoint* f) {
  return HAS_CLEARCOAT && f->material->clearcoat * f->textures.clearcoat > 0;
}
INLINE bool has_sheen(const MaterialPoint* f) {
  return HAS_SHEEN && max3(f->material->sheen.xyz * f->textures.sheen) > 0;
}

INLINE float clearcoat_roughness_of(const MaterialPoint* f) {
  return f->material->clearcoat_roughness * f->textures.clearcoat_roughness;
}

// A GGX reflection over black. Its albedo is its `specular_albedo`.
INLINE Bsdf clearcoat_bsdf(const SceneData* scene, const MaterialPoint* f, float cosine) {
  Bsdf bsdf = {
      OPAQUE,       (float3)(0), 0, f->material->clearcoat * f->textures.clearcoat, square(clearcoat_roughness_of(f)),
      CLEARCOAT_IOR};
  bsdf.specular_albedo = fresnel_dielectric(&bsdf, cosine);
  compensate_energy(&bsdf, scene->albedos, cosine);
  return bsdf;
}

typedef struct {
  Bsdf bsdf;
  float3 albedo;
} SheenLayer;

INLINE SheenLayer sheen_layer(const SceneData* scene, const MaterialPoint* f, float cosine) {
  const float roughness = max(f->material->sheen_roughness * f->textures.sheen_roughness, MIN_SHEEN_ROUGHNESS);
  const float2 at =
      min((float2)(fast_sqrt(cosine), roughness), 0.9999f) * (float2)(ALBEDO_COSINES - 1, ALBEDO_ROUGHNESSES - 1);
  const int2 corner = convert_int2(at);
  const global float4* slice = scene->albedos + ALBEDO_COSINES * ALBEDO_ROUGHNESSES * ALBEDO_ETAS;
  const float albedo = bilinear_albedos(slice + corner.x + ALBEDO_COSINES * corner.y, at - convert_float2(corner)).x;
  // At grazing angles the lobe alone would reflect more than it receives.
  const float3 color = f->material->sheen.xyz * f->textures.sheen * fast_rcp(max(albedo, 1.0f));
  const SheenLayer layer = {{.lobes = OPAQUE, .color = color, .eta = 1, .sheen_alpha = square(roughness)},
                            color * albedo};
  return layer;
}
