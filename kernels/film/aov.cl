// Notes what a pixel's samples see first, for the denoiser and for the layers of an EXR.
#include "shading/boundary.cl"

typedef struct {
  global Guides* sums;
  bool is_open;  // Until something has been noted.
  bool is_first_sample;
} Notebook;

INLINE void note(Notebook* notebook, float4 albedo, float4 normal, float3 emission, uint instance) {
  global Guides* sums = notebook->sums;
  if (notebook->is_first_sample) {
    const Guides first = {albedo, normal, (float4)(emission, as_float(instance))};
    *sums = first;
  } else {
    sums->albedo += albedo;
    sums->normal += normal;
    sums->emission.xyz += emission;
  }
  notebook->is_open = false;
}

INLINE void note_sky(Notebook* notebook, float3 radiance) {
  if (notebook->is_open) note(notebook, 0, 0, radiance, NO_INDEX);
}

INLINE void note_particle(Notebook* notebook) {
  if (notebook->is_open) note(notebook, (float4)(1, 1, 1, 0), 0, 0, NO_INDEX);
}

// A surface that stops any light counts, whether or not it stops this sample.
INLINE void note_surface(Notebook* notebook, const Boundary* boundary, float3 eye, float3 forward, float3 emission) {
  if (!notebook->is_open || cover_of(boundary) == 0) return;
  const Finish finish = boundary->finish;
  const float coat = 0.04f * finish.material->specular * (1 - metallic_of(finish));
  const float3 albedo = lerp(color_of(finish), (float3)(1), 1 - (1 - coat) * cover_of(boundary));
  note(notebook, (float4)(albedo, 1),
       (float4)(boundary->contact.shading_normal, dot3(boundary->contact.position - eye, forward)), emission,
       boundary->hit.instance);
}
