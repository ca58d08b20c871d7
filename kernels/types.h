// The structs that host and device share. This file is both C++ and OpenCL C.
// NOLINTBEGIN(modernize-use-using, modernize-avoid-c-arrays)
#ifndef KERF_TYPES_H
#define KERF_TYPES_H

#ifndef __OPENCL_VERSION__
#include <cstdint>
#include <glm/glm.hpp>

namespace kerf::gpu {
using uint = std::uint32_t;
using ulong = std::uint64_t;
using uint2 = glm::uvec2;
using uint4 = glm::uvec4;
using float4 = glm::vec4;
#define ASSERT_SIZE(type, bytes) static_assert(sizeof(type) == (bytes))
#else
#define ASSERT_SIZE(type, bytes) typedef char type##_has_the_hosts_size[sizeof(type) == (bytes) ? 1 : -1]
#endif

#define NO_INDEX 0xFFFFFFFFU

// Bounds the rounding error of a short calculation, as a share of its largest coordinate: 8 ulps.
#define ROUNDING 9.5367432e-7F

// Geometry ------------------------------------------------------------------------------------------------------------

// Maps into a local frame: local = rows.xyz * (point - rows.w). Subtracting first stays exact far from the origin.
typedef struct {
  float4 rows[3];
} Frame;
ASSERT_SIZE(Frame, 48);

// A link names a BVH node or a leaf: its kind is in the top two bits. A run of triangles keeps its length less one
// above its first index.
#define LINK_TRIANGLES 0x40000000U
#define LINK_CELL 0x80000000U
#define LINK_INSTANCE 0xC0000000U
#define LINK_KIND_MASK 0xC0000000U
#define LINK_LEAVE_INSTANCE 0xFFFFFFFEU
#define LINK_END 0xFFFFFFFFU
enum { LINK_COUNT_SHIFT = 27, LINK_INDEX_MASK = (1 << LINK_COUNT_SHIFT) - 1, MAX_LEAF_TRIANGLES = 8 };
enum { MAX_BVH_DEPTH = 62 };

// Along each axis: the first child's low and high, then the second child's.
typedef struct {
  float4 spans[3];
  uint2 links;
  uint2 unused;
} BvhNode;
ASSERT_SIZE(BvhNode, 64);

// Each w holds the bits of the corner's normal, as two 16-bit octahedral coordinates, or zero for flat shading.
typedef struct {
  float4 corners[3];
} Triangle;
ASSERT_SIZE(Triangle, 48);

// A surface divides space into an inside and an outside. What `shape` holds:
enum {
  SURFACE_PLANE,    // unit normal, offset: inside is dot(normal, p) < offset
  SURFACE_SPHERE,   // center, radius
  SURFACE_QUADRIC,  // a, b, c: inside is x^2 + y^2 + c z^2 < (a + b z)^2 in its frame
  SURFACE_PYRAMID,  // a, b, the angle of a facet, their number: a cone of radius a + b z with facets, in its frame
  SURFACE_FACETED_SPHERE,  // the angle between rings, unused, then as for a pyramid: the unit sphere with facets
  SURFACE_TORUS,           // radius and tube radius in its frame
  SURFACE_MESH             // the bits of the link to its BVH; 1, or -1 if it is inside out
};
typedef struct {
  float4 shape;
  uint kind;
  uint frame;
  uint paint;       // The material that it shows, or NO_INDEX for that of the body behind it.
  float tolerance;  // How far from its true place it may lie.
} Surface;
ASSERT_SIZE(Surface, 32);

// One step of a cell's decision program. x: a surface's offset in bytes, plus its kind. y: where to go from outside it
// (low half) and from inside it (high half). That is a number of steps back, or a verdict: empty, or a body's material.
typedef uint2 Step;
enum { STEP_KIND_MASK = sizeof(Surface) - 1 };
enum { VERDICT = 0x8000, VERDICT_EMPTY = 0xFFFF };

// A box in which a solid comes down to a few surfaces. low.w: their tolerance, or zero if no two of them may be flush.
// high.w: the bits of the first step.
typedef struct {
  float4 low, high;
} Cell;
ASSERT_SIZE(Cell, 32);

// A placed mesh or solid.
typedef struct {
  Frame frame;
  uint root;
  uint material;  // Of a mesh.
  uint light;     // The light that stands for its emission, or NO_INDEX.
  uint unused;
} Instance;
ASSERT_SIZE(Instance, 64);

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

// A surface or an instance that lies at `rest` within a motion.
typedef struct {
  Affine rest;
  float4 low, high;  // An instance's own bounds.
  uint motion;
  uint target;
  uint slot;  // Where the top-level BVH keeps an instance's box: twice the node plus the child, or NO_INDEX.
  uint unused;
} Mover;
ASSERT_SIZE(Mover, 96);

// Shading -------------------------------------------------------------------------------------------------------------

typedef struct {
  float4 color, emission, absorption;
  float metallic, roughness, specular, transmission, ior, alpha;
  float unused[2];
} Material;
ASSERT_SIZE(Material, 80);

enum { LIGHT_POINT, LIGHT_SUN, LIGHT_EMITTER };
typedef struct {
  float4 place;  // A point's position, the way to a sun, or the center of an emitter's box in its own frame.
  float4 reach;  // Half the size of that box. For a sun, x is one less the cosine of its radius.
  float4 color;  // Intensity, irradiance or radiance.
  uint kind;
  uint instance;
  uint unused[2];
} Light;
ASSERT_SIZE(Light, 64);

typedef struct {
  float4 ambient[9];  // What a white matte surface sends back, as coefficients of 1, x, y, z, xy, yz, zx, xx-yy, 3zz-1.
  uint first_texel;
  uint width, height;
  uint is_cubemap;
  float scale;  // Texels are halves, so a very bright image is stored dimmed.
  uint unused[3];
} Environment;
ASSERT_SIZE(Environment, 176);

// The frame -----------------------------------------------------------------------------------------------------------

// One sample for every pixel of a band.
typedef struct {
  float4 eye;
  float4 corner, right, down;  // The direction to the picture's top left corner, and the steps of one pixel.
  uint width, height;
  uint sample, seed;
  uint bounces;
  uint light_count;
  uint environment;
  uint first_row, end_row;  // The band of the picture that this launch draws.
  uint unused[3];
} Pass;
ASSERT_SIZE(Pass, 112);

// shown = exposure * (direct * pixel + blurred * the pixel's Gaussian blur)
typedef struct {
  uint width, height;
  int radius;  // Of the blur; 0 for none.
  float direct, blurred;
  float per_sample;  // One over the number of samples.
  float gain;
  uint auto_exposure;
} Development;
ASSERT_SIZE(Development, 32);

// The rays that a square of the picture has cast.
enum { TILE_SIDE = 32 };
typedef struct {
  uint rays;
  uint most;  // Of one path.
} Tally;
ASSERT_SIZE(Tally, 8);

enum { METER_SIDE = 16 };
typedef struct {
  float exposure;
  uint unused;
  ulong rays;
} Meter;
ASSERT_SIZE(Meter, 16);

#ifndef __OPENCL_VERSION__
}  // namespace kerf::gpu
#endif
#undef ASSERT_SIZE

#endif
// NOLINTEND(modernize-use-using, modernize-avoid-c-arrays)
