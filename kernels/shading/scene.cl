// Everything that an integrator can see.
//
// As for geometry, the host defines each of these as 0 or 1:
//   HAS_GLASS       light gets inside something
//   HAS_NESTING     two such insides may overlap
//   HAS_TOUCHING    one may touch another object
//   HAS_HAZE        one scatters light
//   HAS_VEILS       a shadow ray may pass through some surface
//   HAS_EMITTERS, HAS_TEXTURES, HAS_SUN_DISCS, HAS_GLARE (an environment with a part that is worth sampling)
#include "geometry/surface_point.cl"

typedef struct {
  Geometry geometry;
  const global Role* roles;
  const global Material* materials;
  const global float4* albedos;
  const global Texture* textures;
  const global uchar4* bitmaps;
  const global float4* corner_places;  // In textures; three a triangle.
  const global float4* corner_colors;
  const global Light* lights;
  const global LightNode* light_nodes;
  const global Environment* environment;
  const global half* texels;
  const global BrightTexel* bright_texels;
  uint rays_cast;
} World;

#define WORLD_PARAMETERS                                                                             \
  GEOMETRY_PARAMETERS, const global Role *restrict roles, const global Material *restrict materials, \
      const global float4 *restrict albedos, const global Texture *restrict textures,                \
      const global uchar4 *restrict bitmaps, const global float4 *restrict corner_places,            \
      const global float4 *restrict corner_colors, const global Light *restrict lights,              \
      const global LightNode *restrict light_nodes, const global Environment *restrict environments, \
      const global half *restrict texels, const global BrightTexel *restrict bright_texels
#define WORLD_UNDER(environment)                                                                              \
  {                                                                                                           \
    {GEOMETRY_ARGUMENTS}, roles, materials, albedos, textures, bitmaps, corner_places, corner_colors, lights, \
        light_nodes, environments + (environment), texels, bright_texels, 0                                   \
  }

INLINE Hit cast_ray(World* world, Ray ray, float tmax, Query query, uint2 skipped) {
  ++world->rays_cast;
  return find_hit(&world->geometry, ray, 0, tmax, query, skipped);
}
