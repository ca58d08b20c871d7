// The megakernel: each work-item adds one sample to one pixel. The host may define TRANSPARENT as 1.
//
// A file is included only where it is first named, so all that the two integrators share comes before the #if.
#include "film/matte.cl"
#include "integrator/pixel_sample.cl"
#include "lights/envmap.cl"
#include "lights/light.cl"
#include "lights/shadow.cl"
#if PATH_MODE
#include "integrator/path.cl"
#else
#include "integrator/preview.cl"
#endif

#ifndef TRANSPARENT
#define TRANSPARENT 0
#endif

// `sums` gets the radiance, and in w its squared length or, for a transparent picture, its alpha. `deferred` is for
// `trace_guides`.
SCALAR_KERNEL void trace(SCENE_PARAMETERS, TraceParams pass, global float4* restrict sums,
                         global Guides* restrict guides, global uchar* restrict deferred,
                         global TraversalSample* restrict traversal_samples, const global uint2* restrict tile_order,
                         global TileStats* restrict tile_stats) {
  const uint2 pixel = launched_pixel(&pass, tile_order);
  if (!is_in_picture(&pass, pixel)) return;
  const uint index = pixel_index(&pass, pixel);

  SceneData scene = SCENE_DATA(pass.environment);
  Sampler sampler;
  const Ray ray = sample_camera(&pass, pixel, &sampler);
  GuideWriter guide_writer = {guides + index, WRITE_GUIDES, pass.sample == 0};
  TraversalCounts counts = {.ref = REF_END, .random = pcg_hash(sampler.state)};
  if (COUNT_TRAVERSAL) scene.geometry.counts = &counts;
  float3 radiance = 0;
  float alpha = 1;
  if (TRANSPARENT && sees_backdrop(&scene, &pass, ray, &sampler, &alpha)) {
    alpha *= frame_fade(&pass, pixel);
    write_sky_guides(&guide_writer, 0);
  } else {
    radiance = integrate(&scene, &pass, ray, &guide_writer, &sampler);
  }
  if (WRITE_GUIDES) deferred[index] = guide_writer.is_deferred;
  if (COUNT_TRAVERSAL) {
    radiance =
        (float3)(counts.sample.work[STAGE_NODE], counts.sample.work[STAGE_TRIANGLE], counts.sample.work[STAGE_SURFACE]);
    traversal_samples[index] = counts.sample;
  }

  // First, since on a CPU an atomic waits for the stores before it.
  count_rays(tile_stats + tile_of(pixel, pass.width), scene.rays_cast);
  float4 sample = moments_of(radiance);
  if (TRANSPARENT) sample.w = alpha;
  add_sample(&pass, sums + index, sample);
}
