// The structs that host and device share. This file is both C++ and OpenCL C.
// NOLINTBEGIN(modernize-use-using, modernize-avoid-c-arrays)
#ifndef KERF_TYPES_H
#define KERF_TYPES_H

#ifndef __OPENCL_VERSION__
#include <cstdint>
#include <glm/glm.hpp>

namespace kerf::gpu {
using uchar = std::uint8_t;
using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;
using uint2 = glm::uvec2;
using uint4 = glm::uvec4;
using float2 = glm::vec2;
using float4 = glm::vec4;
#define ASSERT_SIZE(type, bytes) static_assert(sizeof(type) == (bytes))
#else
#define ASSERT_SIZE(type, bytes) typedef char type##_has_the_hosts_size[sizeof(type) == (bytes) ? 1 : -1]
#endif

#define NO_INDEX 0xFFFFFFFFU

// Bounds the rounding error of a short calculation, as a share of its largest coordinate: 8 ulps.
#define ROUNDING_ERROR 9.5367432e-7F

// Unbounded solids end this far from the origin.
#define SCENE_EXTENT 1e12F

// Geometry ------------------------------------------------------------------------------------------------------------

// Maps into a local frame: local = rows.xyz * (point - rows.w). Subtracting first stays exact far from the origin.
typedef struct {
  float4 rows[3];
} LocalFrame;
ASSERT_SIZE(LocalFrame, 48);

// Names a BVH node or a leaf: its kind is in the top two bits. A run of triangles keeps its length less one above its
// first index.
typedef uint NodeRef;
#define REF_WIDE_NODE 0x20000000U
#define REF_TRIANGLES 0x40000000U
#define REF_CELL 0x80000000U
#define REF_INSTANCE 0xC0000000U
#define REF_KIND_MASK 0xC0000000U
#define REF_LEAVE_INSTANCE 0xFFFFFFFEU
#define REF_END 0xFFFFFFFFU
enum { REF_COUNT_SHIFT = 27, REF_INDEX_MASK = (1 << REF_COUNT_SHIFT) - 1, MAX_LEAF_TRIANGLES = 8 };
enum { MAX_BVH_DEPTH = 62 };

// Along each axis: the first child's low and high, then the second child's.
typedef struct {
  float4 spans[3];
  uint2 children;
  uint2 unused;
} BvhNode;
ASSERT_SIZE(BvhNode, 64);

// The planes are the children's low x, high x, low y, and so on. A child that is missing has an inverted box.
enum { WIDE_NODE_CHILDREN = 8, MAX_WIDE_DEPTH = 12 };
typedef struct {
  float planes[6][WIDE_NODE_CHILDREN];
  NodeRef children[WIDE_NODE_CHILDREN];
  uint unused[8];
} WideNode;
ASSERT_SIZE(WideNode, 256);

// Each w holds the bits of the corner's normal, as two 16-bit octahedral coordinates, or zero for flat shading.
typedef struct {
  float4 corners[3];
} Triangle;
ASSERT_SIZE(Triangle, 48);

// The materials of a triangle of a solid's boundary.
typedef struct {
  ushort solid, surface;
  uint has_own_look;  // It is part of a mesh's face, with that mesh's textures, vertex colors and material.
} FaceMaterial;
ASSERT_SIZE(FaceMaterial, 8);

// A surface divides space into an inside and an outside. What `shape` holds:
enum {
  SURFACE_PLANE,         // unit normal, offset: inside is dot(normal, p) < offset
  SURFACE_SPHERE,        // center, radius
  SURFACE_QUADRIC,       // a, b, c: inside is x^2 + y^2 + c z^2 < (a + b z)^2 in its frame
  SURFACE_FACETED_CONE,  // a, b, the angle of a facet, their number: a cone of radius a + b z with facets, in its frame
  SURFACE_FACETED_SPHERE,  // the angle between rings, unused, then as for a pyramid: the unit sphere with facets
  SURFACE_TORUS,           // radius and tube radius in its frame
  SURFACE_MESH             // the bits of the NodeRef to the BVH of its boundary
};
typedef struct {
  float4 shape;
  uint kind;
  uint frame;
  uint material_override;  // Or NO_INDEX, for the material of the solid behind it.
  float tolerance;         // Bounds the error of its position.
} Surface;
ASSERT_SIZE(Surface, 32);

// One node of a cell's decision program, a binary decision diagram. x: a surface's offset in bytes, plus its kind. y:
// the successor outside it (low half) and inside it (high half). That is a number of steps back, or a terminal:
// TERMINAL_EMPTY, or TERMINAL plus a material.
typedef uint2 DecisionStep;
enum { STEP_KIND_MASK = sizeof(Surface) - 1 };
enum { TERMINAL = 0x7FE0, TERMINAL_EMPTY = 0xFFFF };

// A box in which a solid reduces to a few surfaces. low.w: their tolerance, or zero if no two of them may be flush.
// high.w: the bits of the first step.
typedef struct {
  float4 low, high;
} Cell;
ASSERT_SIZE(Cell, 32);

// In place of the frame of a section's plane, and of the triangle of a hit on its cap.
enum { CAPS_BY_PART = 0 };

// Which way the triangles of a mesh face. The camera sees through the back of one-sided ones.
enum { FACES_OUTWARD, FACES_INWARD, FACES_ONE_SIDED };

// An instance of a BLAS.
typedef struct {
  LocalFrame frame;
  NodeRef root;
  uint material;  // Of a mesh. NO_INDEX for a solid, whose triangles each have a `FaceMaterial`.
  uint animated;  // Or NO_INDEX.
  uchar faces, is_convex;
  uchar is_clipped, is_capped;  // By the section: the first surface, a plane in world space.
} Instance;
ASSERT_SIZE(Instance, 64);

// Static meshes that share a transform are traced as one merged instance, whose BVH is built over subtrees of theirs.
// Every instance has one of these. The members of a merged one are consecutive, in the order of their triangles.
typedef struct {
  uint first_member, member_count;  // Zero, unless it is merged.
  uint first_triangle;
  NodeRef wide_root;  // Only on a device that has wide nodes.
} InstanceMembers;
ASSERT_SIZE(InstanceMembers, 16);

// The scene's first bare, opaque plane, such as a model's ground. It has no bounds, so the top-level BVH leaves it out,
// and every ray tests it first. The rest is what a hit on it reports.
typedef struct {
  float4 plane;  // As for SURFACE_PLANE, in the world. Zero if there is no floor.
  uint instance, surface, cell, terminal;
} Floor;
ASSERT_SIZE(Floor, 32);

// Motion --------------------------------------------------------------------------------------------------------------

// Maps out of a local frame: rows.xyz * local + rows.w.
typedef struct {
  float4 rows[3];
} Affine;

// A spin, followed by `outward` and then by the parent's motion.
typedef struct {
  Affine outward;
  float4 spin;  // Unit axis, turns per second.
  uint parent;  // Or NO_INDEX.
  uint unused[3];
} Motion;
ASSERT_SIZE(Motion, 80);

// A surface or an instance whose transform is `rest`, followed by a motion.
typedef struct {
  LocalFrame previous;  // An instance's transform in the previous frame, for reprojection.
  Affine rest;
  float4 low, high;  // An instance's own bounds.
  uint motion;
  uint target;
  uint slot;  // Where the top-level BVH keeps an instance's box: twice the node plus the child, or NO_INDEX.
  uint unused;
} AnimatedTransform;
ASSERT_SIZE(AnimatedTransform, 144);

// Materials -----------------------------------------------------------------------------------------------------------

// A material's textures, in order. Each multiplies the factor of its name. A decal is a second color texture.
enum {
  MAP_COLOR,
  MAP_ALPHA,
  MAP_METALLIC,
  MAP_ROUGHNESS,
  MAP_TRANSMISSION,
  MAP_EMISSION,
  MAP_NORMAL,
  MAP_DECAL,
  MAP_SPECULAR,
  MAP_SPECULAR_COLOR,
  MAP_CLEARCOAT,
  MAP_CLEARCOAT_ROUGHNESS,
  MAP_CLEARCOAT_NORMAL,
  MAP_SHEEN,
  MAP_SHEEN_ROUGHNESS,
  MAP_OCCLUSION,
  MAP_COUNT
};

// What a material's vertex colors multiply.
enum { VERTEX_COLOR = 1, VERTEX_ALPHA = 2, VERTEX_EMISSION = 4 };

typedef struct {
  float4 color, emission, absorption, scattering;
  float metallic, roughness, specular, transmission, ior, anisotropy;
  float alpha, alpha_cutoff;  // With a cutoff, alpha is rounded to 0 or 1 there.
  float normal_scale;
  uint first_texture;  // Or NO_INDEX.
  uint vertex_colors;
  uint maps;              // A bit for each texture that it has.
  float4 specular_color;  // w: the strength of the occlusion texture.
  float4 sheen;
  float sheen_roughness, clearcoat, clearcoat_roughness, clearcoat_normal_scale;
} Material;
ASSERT_SIZE(Material, 160);

enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR, WRAP_BORDER };

// A vertex has two UV sets in one float4. Its texture coordinates are the dot products of that with `u_row` and
// `v_row`, plus `offset`.
typedef struct {
  float4 u_row, v_row;
  float2 offset;
  uint first_texel;
  uint width, height;  // Zero if the material has no such texture.
  uchar wrap_u, wrap_v, is_nearest;
  uchar channel;            // For a scalar texture.
  uint first_mipmap_texel;  // The levels after the first follow one another.
  uchar is_srgb;
  uchar covers;  // It is laid over the color by its alpha.
  uchar unused[2];
} Texture;
ASSERT_SIZE(Texture, 64);

// The directional albedo of single-scattering GGX. The table runs over the root of the cosine, then the roughness, then
// the signed root of (eta - 1) / (eta + 1). x: a white conductor. y: a dielectric's reflection. z, w: its reflection
// plus transmission, with `specular` 0 and 1. One more slice has the albedo of sheen in x.
enum { ALBEDO_COSINES = 32, ALBEDO_ROUGHNESSES = 17, ALBEDO_ETAS = 33 };
// Below this the lobe of sheen is too narrow for that table.
#define MIN_SHEEN_ROUGHNESS 0.25f

// An entry of the volume stack: a translucent instance's priority, whether it is unbounded, and its material. Zero is
// air.
enum { VOLUME_PRIORITY_SHIFT = 16, VOLUME_UNBOUNDED = 0x8000, VOLUME_MATERIAL_MASK = 0x7FFF };

// The data of an instance that traversal does not need.
typedef struct {
  float4 touch_low, touch_high;  // For a translucent instance: bounds where it may touch another.
  uint volume;                   // Its volume stack entry, without a material. Zero if it is opaque or thin.
  float thickness;               // An estimate.
  uint first_light;              // Or NO_INDEX. Each of its lights is a run of its triangles or cells.
  uint first_leaf, leaves_per_light;
  uint first_surface, surface_count;  // Those that its cells test.
  uint unused;
} InstanceShading;
ASSERT_SIZE(InstanceShading, 64);

// Lights --------------------------------------------------------------------------------------------------------------

// What `position` and `extent` hold. Emitters are in their instance's frame.
enum {
  LIGHT_POINT,     // position; a spot's falloff is the square of dot(extent.xyz, its direction) + extent.w
  LIGHT_SUN,       // the direction to it; x is one minus the cosine of its radius
  LIGHT_BOX,       // the center of a box around some of an emitter's cells; half its size
  LIGHT_SPHERE,    // the center of an emitting sphere; x is its radius
  LIGHT_TRIANGLES  // unused
};
typedef struct {
  float4 position, extent;
  float4 color;  // Intensity, irradiance or radiance.
  uint kind;
  uint instance;
  uint first_leaf, leaf_count;
  uint leaf_index;   // Among the leaves of its tree, or NO_INDEX if it is never picked.
  uint is_analytic;  // The box or sphere is the emitter itself, opaque and of uniform radiance.
  uint unused[2];
} Light;
ASSERT_SIZE(Light, 80);

// A sphere around some lights or, for those infinitely far away, around the unit vectors to them.
#define LIGHT_LEAF 0x80000000U
typedef struct {
  float4 sphere;
  float power;    // Intensity or irradiance.
  uint ref;       // The first of two children, or LIGHT_LEAF and a light.
  uint leaf_end;  // Just past the index of its last leaf.
  uint unused;
} LightNode;
ASSERT_SIZE(LightNode, 32);

// The roots of the two trees. An empty tree has no power.
enum { DISTANT_LIGHT_TREE, LOCAL_LIGHT_TREE };

// A texel is four halves. The fourth is proportional to its pdf: by solid angle in a panorama, by area in a cubemap.
typedef struct {
  float4 irradiance_sh[9];  // Over pi, as coefficients of 1, x, y, z, xy, yz, zx, xx-yy, 3zz-1.
  LightNode importance;     // Bounds the part that is importance sampled.
  uint first_texel;
  uint width, height;
  uint is_cubemap;
  float scale;    // Texels are halves, so a very bright image is stored dimmed.
  float density;  // The pdf of a texel whose fourth half is 1.
  uint first_cdf_entry, cdf_size;
} Environment;
ASSERT_SIZE(Environment, 208);

typedef struct {
  float cdf;  // Up to and including this texel.
  uint texel;
} CdfEntry;
ASSERT_SIZE(CdfEntry, 8);

// The frame -----------------------------------------------------------------------------------------------------------

typedef struct {
  float4 eye, forward;
  float4 corner, right, down;  // The picture's top left corner at distance 1, and the steps of one pixel.
  float
      ortho_distance;  // If not zero, the camera is orthographic, and frames what a perspective would at this distance.
  float lens_radius;   // In steps of one pixel.
  float focus_distance;
  uint unused;
} Camera;
ASSERT_SIZE(Camera, 96);

// The arguments of `trace`: one sample for every pixel of some rows.
typedef struct {
  Camera camera;
  float4 low, high;  // Bounds all but the floor, at all times.
  uint4 volumes;     // The volume stack at the eye.
  uint4 sobol_vertex0, sobol_vertex1,
      sobol_vertex2;  // The Sobol point at each vertex: xy for the light, zw for the BSDF.
  uint2 sobol_pixel;  // And for the pixel jitter.
  uint width, height;
  uint sample, reversed_sample;  // The second is the first with its bits in reverse.
  uint seed;
  uint bounces;
  uint simple_light_count;  // The first lights: the points, the suns, and a box around each emitter.
  uint environment;
  uint first_row, end_row;  // The rows that this launch traces.
  uint ground;              // Its instance, or NO_INDEX.
  uint unused[3];
} TraceParams;
ASSERT_SIZE(TraceParams, 256);

// The queues of `wavefront.cl`. A path's number is its pixel's place in the launch.
enum { PATH_NUMBER_BITS = 24, MAX_WAVES = 12 };

// A path's next ray, or a shadow ray.
typedef struct {
  float4 origin;     // w: a path's pdf, or a shadow ray's distance.
  float4 direction;  // w: the bits of a path's volume, or of a shadow ray's emitter.
} QueuedRay;
ASSERT_SIZE(QueuedRay, 32);

// The rest of a path.
typedef struct {
  float4 throughput;  // w: the bits of the sampler's state.
  float4 previous;  // The receiver's normal or, if the pdf is zero, the ray cone. w: the bits of its number, and above
                    // those of its count of rays.
} QueuedPath;
ASSERT_SIZE(QueuedPath, 32);

// The rest of a shadow ray.
typedef struct {
  float4 radiance;  // w: the bits of its path's number.
  uint4 details;    // The first leaf and the count of leaves that were sampled, and the volume.
} QueuedShadow;
ASSERT_SIZE(QueuedShadow, 32);

// A `Hit`, for loads of 8 bytes.
typedef struct {
  uint2 t_and_instance, triangle_and_surface, cell_and_terminal;
} QueuedHit;
ASSERT_SIZE(QueuedHit, 24);

// Of one wave. Each has a cache line of its own, since atomic operations on one line take turns.
enum { COUNT_OF_PATHS = 0, COUNT_OF_SHADOWS = 64, COUNT_OF_TAKEN = 128, COUNTS_PER_WAVE = 192 };

// With an instance in `Guides`: it is smooth, and the albedo and the normal are those of what it shows.
#define SEEN_INDIRECTLY 0x80000000U

// A pixel's AOVs, summed over its samples.
typedef struct {
  float4 albedo;    // w: the number of samples that hit a surface.
  float4 normal;    // w: depth, along the camera's axis.
  float4 emission;  // Of that surface or of the sky. w: the bits of the instance that the first sample saw.
} Guides;
ASSERT_SIZE(Guides, 48);

// The arguments of the denoiser's passes.
typedef struct {
  Camera camera;
  uint width, height;
  float samples;
  float strength;     // Falls from 1 to 0 as the picture converges.
  uint has_alpha;     // The sums hold that, in place of the second moment.
  float noise_share;  // Of the variance that the samples suggest, which ignores their stratification.
  uint unused[2];
} DenoiseParams;
ASSERT_SIZE(DenoiseParams, 128);

// A map has a color for what passes, one for each of so many materials, and one for a section's cap.
enum { MAP_MATERIALS = 2 };

typedef struct {
  Camera camera;
  float4 bed;  // Its lowest corner, and the size of its sides.
  uint width, height;
  uint first_row, end_row;
  uint first_map_material;  // NO_INDEX if there is no map.
  float bed_height;
  float grid_spacing;  // Zero if there is no bed.
  uint unused;
} OverlayParams;
ASSERT_SIZE(OverlayParams, 144);

// What one camera ray sees.
typedef struct {
  float4 position;              // w: the width of a pixel there.
  uint normal, shading_normal;  // Three signed bytes each.
  uint instance;                // NO_INDEX for a miss.
  uint is_cap;
} VisibleSurface;
ASSERT_SIZE(VisibleSurface, 32);

// shown = exposure * (direct * pixel + blurred * the pixel's Gaussian blur)
typedef struct {
  uint width, height;
  int radius;  // Of the blur; 0 for none.
  float direct, blurred;
  float per_sample;  // One over the number of samples.
  float gain;
  uint auto_exposure;
  uint keeps_colors;  // The tone curve is the neutral one, and not the filmic one.
  uint has_overlay, has_alpha;
  uint unused;
} PostParams;
ASSERT_SIZE(PostParams, 48);

// The rays traced for one tile.
enum { TILE_SIDE = 32 };
typedef struct {
  uint rays;
  uint max_path_rays;  // The most of any one path.
} TileStats;
ASSERT_SIZE(TileStats, 8);

// The kinds of work that are counted: BVH steps, tests of triangles and of CSG surfaces, and hits that are shaded.
enum { STAGE_NODE, STAGE_TRIANGLE, STAGE_SURFACE, STAGE_SHADING, STAGE_COUNT };

// A pixel's work, and one of its steps and tests that is drawn at random.
typedef struct {
  uint work[STAGE_COUNT];
  uint warp_turns[STAGE_COUNT];  // How often it was the first of the lanes that did that work together; or zeros.
  NodeRef ref;                   // The node or leaf that the ray was at.
  uint instance;                 // The last one that it had entered.
  uint is_step;
  uint unused;
} TraversalSample;
ASSERT_SIZE(TraversalSample, 48);

// A heat map's colors span this many doublings, from a count of 1.
enum { HEAT_COLORS = 256, HEAT_OCTAVES = 10 };

// Ray queries ---------------------------------------------------------------------------------------------------------

// What `cast` finds for a ray: a float, a `RayAnswer` or a byte. The preprocessor chooses by these.
#define ANSWER_DISTANCE 0
#define ANSWER_HIT 1
#define ANSWER_OCCLUSION 2

typedef struct {
  float distance;
  float normal[3];
  uint instance;
} RayAnswer;
ASSERT_SIZE(RayAnswer, 20);

// Ray sorting ---------------------------------------------------------------------------------------------------------

// A ray's bucket is the Morton code of a point just ahead of its origin, and then its direction's octant. Rays that
// share an origin are thus sorted by direction throughout.
typedef struct {
  float4 low;  // Of a cube around those points. w: one over its side.
  float lead;  // The distance from the origin to the point.
  uint bits;   // For each axis.
  uint unused[2];
} RayGrid;
ASSERT_SIZE(RayGrid, 32);
enum { BUCKETS_PER_RUN = 64 };

// Photons -------------------------------------------------------------------------------------------------------------

// Some of the photons of a pencil beam.
typedef struct {
  float4 origin, direction;
  uint4 volumes;
  uint first, end;
  uint seed;
  uint unused;
} Beam;
ASSERT_SIZE(Beam, 64);

// Voxels sum the weighted lengths of the tracks through them, as whole numbers of a small unit.
typedef struct {
  float4 low;    // w: those units in a unit of length.
  float4 voxel;  // Its size.
  uint4 counts;  // Zero for no grid.
} VoxelGrid;
ASSERT_SIZE(VoxelGrid, 48);

// The weight of some photons, by how they escaped. The rest was absorbed. It is in fixed point, so that the total does
// not depend on which work-item takes which photon.
#define TALLY_UNITS 16777216.0F
typedef struct {
  ulong back, forward, unfinished;
} PhotonTally;
ASSERT_SIZE(PhotonTally, 24);

// The driver check ----------------------------------------------------------------------------------------------------

enum {
  CHECK_RECIP,
  CHECK_DIVIDE,
  CHECK_SQRT,
  CHECK_RSQRT,
  CHECK_SIN,
  CHECK_COS,
  CHECK_EXP,
  CHECK_EXP2,
  CHECK_LOG,
  CHECK_MADD,
  CHECK_PLANE,  // From here on: the distance to a shape.
  CHECK_SPHERE,
  CHECK_CYLINDER,
  CHECK_PRISM
};

#ifndef __OPENCL_VERSION__
}  // namespace kerf::gpu
#endif
#undef ASSERT_SIZE

#endif
// NOLINTEND(modernize-use-using, modernize-avoid-c-arrays)
