#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <memory>

#include "scene/bounds.hpp"
#include "types.h"

namespace kerf {

/// Whether a region is outside a solid, inside it, or crossed by its surface.
enum class Containment : std::uint8_t { empty, full, partial };

inline Containment complement(Containment containment) {
  return containment == Containment::partial ? containment
         : containment == Containment::empty ? Containment::full
                                             : Containment::empty;
}

struct Polyhedron;

/// The inside of one `gpu::Surface`, in double precision and in its object's frame.
struct Halfspace {
  glm::dvec4 shape{0};
  double tolerance = 0;
  double inscribed_scale = 1;                    ///< The scale of the largest round solid inside the faceted one.
  std::shared_ptr<const glm::dmat4> into_frame;  ///< For the kinds that have a frame.
  std::shared_ptr<const Polyhedron> polyhedron;  ///< Set if its faces are traced as triangles.
  std::uint8_t kind = gpu::SURFACE_PLANE;
  int axis = -1;                   ///< Of a plane whose normal is an axis, as most are.
  bool is_moving_or_mesh = false;  ///< It moves or is a mesh, so no formula says where it is.
};

/// Errs only towards `partial`.
Containment classify(const Halfspace& halfspace, const Bounds& region);

/// Whether two surfaces may run within `tolerance` of each other over a part of `region`, and not just cross or touch.
/// Conservative: it may return true wrongly.
bool may_be_flush(const Halfspace& a, const Halfspace& b, const Bounds& region, double tolerance);

/// Encloses the part of the surface that lies in `region`.
Bounds surface_within(const Halfspace& halfspace, const Bounds& region);

}  // namespace kerf
