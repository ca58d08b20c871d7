#pragma once

#include <vector>

#include "compile/blas.hpp"
#include "compile/compiled_scene.hpp"

namespace kerf {

/// A range of an emitter's triangles or cells, in object space.
struct EmissiveRegion {
  Bounds bounds;  ///< Of those that emit.
  double area = 0;
  glm::dvec3 radiance{0};  ///< The mean over that area.
};

/// An emissive BLAS, split into ranges of triangles or cells that are each sampled as one light.
struct Emitter {
  gpu::uint kind;
  std::uint32_t leaves_per_region;
  std::vector<EmissiveRegion> regions;
  EmissiveRegion whole;
  bool is_analytic = false;  ///< As in `gpu::Light`.
};

Emitter emitter_of(const BlasInstance& instance, size_t max_regions, const CompiledScene& compiled);

}  // namespace kerf
