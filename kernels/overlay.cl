// What is painted over the picture, with no noise: creases and outlines, a check's map, and the print bed.
// `find_surfaces` casts a ray through each pixel. `paint_edges` casts more where neighbors differ.
#include "film/camera.cl"
#include "film/pixel.cl"
#include "geometry/surface_point.cl"

#define CREASE_COSINE 0.84f  // 33 degrees, so that the facets of a 12-sided cylinder are not creases.
#define EDGE_OPACITY 0.8f
#define EDGE_COLOR (float3)(0.07f, 0.07f, 0.09f)
enum { SUBSAMPLES = 5 };  // Across a grid that is two pixels wide.

INLINE uint packed_normal(float3 normal) { return as_uint(convert_char4_rte((float4)(127 * normal, 0))); }
INLINE float3 unpacked_normal(uint normal) { return convert_float4(as_char4(normal)).xyz * (1.0f / 127); }

// `material` is set only for a hit.
LARGE VisibleSurface visible_surface(const Geometry* geometry, const Camera* camera, float2 raster, uint* material) {
  const Ray ray = camera_ray(camera, raster, 0);
  const Hit hit = intersect_scene(geometry, ray, 0, FLT_MAX, CLOSEST_HIT, NO_INDEX);
  VisibleSurface seen = {.instance = hit.instance};
  if (!is_hit(hit)) return seen;
  const SurfacePoint surface = surface_point(geometry, ray, hit);
  seen.position.xyz = surface.position;
  seen.position.w = footprint_at(camera, hit.t) + 4 * surface.ray_offset;
  seen.normal = packed_normal(surface.normal);
  seen.shading_normal = packed_normal(surface.shading_normal);
  seen.is_cap = is_on_cap(hit);
  *material = surface.material;
  return seen;
}

// Two points of one smooth surface are no farther from each other's tangent plane than its bend explains.
INLINE bool is_edge_between(VisibleSurface a, VisibleSurface b) {
  if (a.instance != b.instance || a.instance == NO_INDEX) return a.instance != b.instance;
  const float3 step = (b.position - a.position).xyz, first = unpacked_normal(a.normal),
               second = unpacked_normal(b.normal);
  const float allowed = fast_length(step) * (fast_length(first - second) + 0.02f) + 0.3f * a.position.w;
  return dot3(unpacked_normal(a.shading_normal), unpacked_normal(b.shading_normal)) < CREASE_COSINE ||
         max(fabs(dot3(step, first)), fabs(dot3(step, second))) > allowed;
}

// From the bed's lowest corner to where a pixel's ray meets its plane, and in z the distance along the ray.
INLINE float3 point_on_bed(const OverlayParams* params, float2 raster) {
  const Ray ray = camera_ray(&params->camera, raster, 0);
  const float t = (params->bed_height - ray.origin.z) / ray.direction.z;
  return (float3)(point_at(ray, t).xy - params->bed.xy, t);
}

// How much of a pixel a grid's lines cover. They fade as they crowd.
INLINE float grid_coverage(float2 position, float2 footprint, float spacing) {
  const float2 pixels = fabs(position - spacing * round(position / spacing)) / footprint;
  const float2 lines = clamp(1.1f - pixels, 0.0f, 1.0f) * smoothstep((float2)(3), (float2)(9), spacing / footprint);
  return max(lines.x, lines.y);
}

// The opacity of the bed's white. It shows from above, wherever nothing is in front of it.
INLINE float bed_opacity(const OverlayParams* params, float2 raster, VisibleSurface seen) {
  const float3 at = point_on_bed(params, raster);
  if (!(at.z > 0) || camera_ray(&params->camera, raster, 0).direction.z >= 0) return 0;
  if (seen.instance != NO_INDEX && seen.position.z > params->bed_height + 0.1f * seen.position.w) return 0;
  const float2 footprint = hypot(point_on_bed(params, raster + (float2)(1, 0)).xy - at.xy,
                                 point_on_bed(params, raster + (float2)(0, 1)).xy - at.xy);
  const float2 within = clamp(min(at.xy, params->bed.zw - at.xy) / footprint + 1, 0.0f, 1.0f);
  return within.x * within.y *
         (0.1f + max(0.45f * grid_coverage(at.xy, footprint, params->grid_spacing),
                     0.12f * grid_coverage(at.xy, footprint, 0.2f * params->grid_spacing)));
}

// `paint` is sRGB, premultiplied by its opacity.
SCALAR_KERNEL void find_surfaces(GEOMETRY_PARAMETERS, OverlayParams params, const global uchar4* restrict map_colors,
                                 global VisibleSurface* restrict surfaces_seen, global uchar4* restrict paint) {
  const uint2 pixel = work_item_pixel(params.width) + (uint2)(0, params.first_row);
  if (pixel.x >= params.width || pixel.y >= params.end_row || is_spare_lane()) return;
  const uint index = pixel.y * params.width + pixel.x;
  const Geometry geometry = {GEOMETRY_ARGUMENTS, 0, true};
  uint material;
  const VisibleSurface seen = visible_surface(&geometry, &params.camera, convert_float2(pixel) + 0.5f, &material);
  surfaces_seen[index] = seen;
  const float bed = params.grid_spacing > 0 ? bed_opacity(&params, convert_float2(pixel) + 0.5f, seen) : 0;
  paint[index] = convert_uchar4_sat((float4)(255 * bed));
  if (params.first_map_material == NO_INDEX || seen.instance == NO_INDEX) return;
  const float3 light = normalized(normalized(params.camera.down.xyz) * -0.6f - params.camera.forward.xyz);
  const float shade = 0.68f + 0.32f * saturate(dot3(unpacked_normal(seen.shading_normal), light));
  const uint layer = material - params.first_map_material;
  const float4 color = convert_float4(map_colors[seen.is_cap             ? 1 + MAP_MATERIALS
                                                 : layer < MAP_MATERIALS ? 1 + layer
                                                                         : 0]);
  paint[index] = convert_uchar4_sat((float4)(shade * color.xyz, 255));
}

// The edges that a rotated grid crosses along its rows and its columns, under a tent filter.
INLINE float edge_coverage(const Geometry* geometry, const Camera* camera, float2 center) {
  VisibleSurface row[SUBSAMPLES];
  float2 crossings = 0;
#pragma unroll 1
  for (int i = 0; i < SUBSAMPLES * SUBSAMPLES; ++i) {
    const int x = i % SUBSAMPLES, y = i / SUBSAMPLES;
    const float2 at = (float2)(x - SUBSAMPLES / 2, y - SUBSAMPLES / 2);
    uint unused;
    const VisibleSurface seen = visible_surface(
        geometry, camera, center + at.x * (float2)(0.48f, 0.14f) + at.y * (float2)(-0.14f, 0.48f), &unused);
    const float2 along = 1.25f - 0.55f * fabs(at - 0.5f), across = (3 - fabs(at)) * (1.0f / 9);
    if (x > 0 && is_edge_between(row[x - 1], seen)) crossings.x += along.x * across.y;
    if (y > 0 && is_edge_between(row[x], seen)) crossings.y += along.y * across.x;
    row[x] = seen;
  }
  return saturate(square(fast_length(crossings)));
}

SCALAR_KERNEL void paint_edges(GEOMETRY_PARAMETERS, OverlayParams params,
                               const global VisibleSurface* restrict surfaces_seen, global uchar4* restrict paint) {
  const int2 pixel = convert_int2(work_item_pixel(params.width)) + (int2)(0, params.first_row);
  if (pixel.x >= params.width || pixel.y >= params.end_row || is_spare_lane()) return;
  const uint index = pixel.y * params.width + pixel.x;
  bool is_near_edge = false;
  for (int i = 0; i < 4; ++i) {
    const int2 step = i < 2 ? (int2)(2 * i - 1, 0) : (int2)(0, 2 * i - 5);
    const int2 other = clamp(pixel + step, (int2)(0), (int2)(params.width - 1, params.height - 1));
    is_near_edge |= is_edge_between(surfaces_seen[index], surfaces_seen[other.y * params.width + other.x]);
  }
  if (!is_near_edge) return;
  const Geometry geometry = {GEOMETRY_ARGUMENTS, 0, true};
  const float opacity = EDGE_OPACITY * edge_coverage(&geometry, &params.camera, convert_float2(pixel) + 0.5f);
  paint[index] = convert_uchar4_sat(lerp(convert_float4(paint[index]), 255 * (float4)(EDGE_COLOR, 1), opacity) + 0.5f);
}
