// The scene as integrators receive it.
//
// As for geometry, the host defines each of these as 0 or 1:
//   HAS_GLASS                 some object has a translucent interior
//   HAS_NESTING               two such interiors may overlap
//   HAS_TOUCHING              one may touch another object
//   HAS_SCATTERING            one has a scattering medium
//   HAS_TRANSPARENT_SHADOWS   a shadow ray may pass through some surface
//   HAS_ENVMAP_SAMPLING       an environment is importance sampled
//   HAS_DECALS                a color texture covers what is under it, or has a border
//   HAS_SPECULAR_COLOR        a dielectric's reflection is tinted or textured
//   HAS_EMITTERS, HAS_TEXTURES, HAS_SUN_DISCS, HAS_CLEARCOAT, HAS_SHEEN
#include "geometry/surface_point.cl"

typedef struct {
  Geometry geometry;
  const global InstanceShading* instance_shading;
  const global Material* materials;
  const global float4* albedos;
  const global Texture* textures;
  const global uchar4* texture_texels;
  const global float4* vertex_uvs;  // Three a triangle.
  const global float4* vertex_colors;
  const global Light* lights;
  const global LightNode* light_nodes;
  const global Environment* environment;
  const global half* envmap_texels;
  const global CdfEntry* envmap_cdf;
  uint rays_cast;
} SceneData;

#define SCENE_PARAMETERS                                                                          \
  GEOMETRY_PARAMETERS, const global InstanceShading *restrict instance_shading,                   \
      const global Material *restrict materials, const global float4 *restrict albedos,           \
      const global Texture *restrict textures, const global uchar4 *restrict texture_texels,      \
      const global float4 *restrict vertex_uvs, const global float4 *restrict vertex_colors,      \
      const global Light *restrict lights, const global LightNode *restrict light_nodes,          \
      const global Environment *restrict environments, const global half *restrict envmap_texels, \
      const global CdfEntry *restrict envmap_cdf
#define SCENE_DATA(environment)                                                                                      \
  {                                                                                                                  \
    {GEOMETRY_ARGUMENTS}, instance_shading, materials, albedos, textures, texture_texels, vertex_uvs, vertex_colors, \
        lights, light_nodes, environments + (environment), envmap_texels, envmap_cdf, 0                              \
  }

INLINE Hit trace_ray(SceneData* scene, Ray ray, float tmax, Query query, uint2 skipped) {
  ++scene->rays_cast;
  return intersect_scene(&scene->geometry, ray, 0, tmax, query, skipped);
}
