#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "csg/expression.hpp"
#include "csg/rounding.hpp"

namespace kerf {

/// Collects the halfspaces of one solid, and their surfaces. A surface that several primitives
/// share is entered once, which is what lets a cell of a sponge, where many bars meet, get by with three planes.
class SurfaceTable {
 public:
  /// A surface's transform and material.
  struct SurfaceContext {
    InstanceTransform to_object;
    std::uint32_t material_override = NO_INDEX;
    std::optional<Rounding> rounding;  ///< None where numbers are exact.
  };

  struct Entry {
    std::uint32_t halfspace;
    bool outside = false;  ///< The requested halfspace is the complement of the stored one.
  };

  explicit SurfaceTable(Solid& solid) : solid_(solid) {}

  /// `face` encloses the part of the plane that its primitive uses.
  Entry plane(const SurfaceContext& site, const glm::dvec3& outward, const glm::dvec3& point, const Bounds& face);
  Entry sphere(const SurfaceContext& site, const Sphere& sphere);
  /// The endless side of a cone.
  Entry cone_side(const SurfaceContext& site, const Cone& cone);
  Entry torus(const SurfaceContext& site, const Torus& torus);
  /// Any shape that is given by its faces.
  Entry mesh(const SurfaceContext& site, const Bounds& extent);

 private:
  /// The key of a surface: the bits of its shape, frame, kind and material.
  using Key = std::array<std::uint32_t, 18>;
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };

  Entry add(const InstanceTransform& to_object, std::uint32_t material_override, Halfspace halfspace);
  /// The rounding error of coordinates as large as those of `extent`, under that transform.
  [[nodiscard]] double float_error(const InstanceTransform& to_object, const Bounds& extent) const;

  Solid& solid_;
  std::unordered_map<Key, std::uint32_t, KeyHash> known_;
};

}  // namespace kerf
