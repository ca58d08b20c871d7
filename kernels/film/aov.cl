// Accumulates the first-hit AOVs (albedo, normal, depth, emission) that guide the denoiser and fill an EXR's layers.
#include "shading/boundary.cl"

typedef struct {
  global Guides* sums;
  bool is_pending;  // This sample has not written its guides yet.
  bool is_first_sample;
} GuideWriter;

INLINE void write_guides(GuideWriter* guide_writer, float4 albedo, float4 normal, float3 emission, uint instance) {
  global Guides* sums = guide_writer->sums;
  if (guide_writer->is_first_sample) {
    const Guides first = {albedo, normal, (float4)(emission, as_float(instance))};
    *sums = first;
  } else {
    sums->albedo += albedo;
    sums->normal += normal;
    sums->emission.xyz += emission;
  }
  guide_writer->is_pending = false;
}

INLINE void write_sky_guides(GuideWriter* guide_writer, float3 radiance) {
  if (guide_writer->is_pending) write_guides(guide_writer, 0, 0, radiance, NO_INDEX);
}

INLINE void write_medium_guides(GuideWriter* guide_writer) {
  if (guide_writer->is_pending) write_guides(guide_writer, (float4)(1, 1, 1, 0), 0, 0, NO_INDEX);
}

// Any surface of nonzero opacity is recorded, even if this sample passes through it.
INLINE void write_surface_guides(GuideWriter* guide_writer, const Interface* interface, float3 eye, float3 forward,
                                 float3 emission) {
  if (!guide_writer->is_pending || opacity(interface) == 0) return;
  const MaterialPoint material_point = interface->material_point;
  const float specular_albedo = 0.04f * material_point.material->specular * (1 - metallic_of(material_point));
  const float3 albedo = lerp(color_of(material_point), (float3)(1), 1 - (1 - specular_albedo) * opacity(interface));
  write_guides(guide_writer, (float4)(albedo, 1),
               (float4)(interface->surface.shading_normal, dot3(interface->surface.position - eye, forward)), emission,
               interface->hit.instance);
}
