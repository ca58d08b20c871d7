#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "accel/flat_scene.hpp"
#include "accel/halfspace.hpp"
#include "accel/mesh_trees.hpp"
#include "accel/placement.hpp"

namespace kerf {

/// Collects the halfspaces of one solid, and adds their surfaces to the flat scene. A surface that several primitives
/// share is entered once, which is what lets a cell of a sponge, where many bars meet, get by with three planes.
class SurfaceTable {
 public:
  /// How a surface is placed and what it shows.
  struct Site {
    Placement placement;
    std::uint32_t paint = NO_INDEX;
  };

  struct Entry {
    std::uint32_t halfspace;
    bool outside = false;  ///< What was asked for is the halfspace's complement.
  };

  SurfaceTable(FlatScene& flat, const Motions& motions, MeshTrees& meshes, std::vector<Halfspace>& halfspaces)
      : flat_(flat), motions_(motions), meshes_(meshes), halfspaces_(halfspaces) {}

  /// The side of the plane `side * p[axis] = distance` that is nearer to `-side` infinity.
  Entry plane(const Site& site, int axis, double side, double distance);
  Entry sphere(const Site& site, double radius);
  /// The endless side of a cone, with its mirror image beyond the tip.
  Entry cone_side(const Site& site, const Cone& cone);
  Entry torus(const Site& site, const Torus& torus);
  Entry mesh(const Site& site, const Mesh& mesh);

 private:
  /// The bits of a shape, its frame, its kind and its paint.
  using Key = std::array<std::uint32_t, 18>;
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };

  Entry framed(const Site& site, std::uint8_t kind, const glm::dvec4& shape, const Bounds& extent);
  Entry add(const Site& site, Halfspace halfspace);
  /// The error of coordinates as large as those of `extent`, so placed.
  [[nodiscard]] double tolerance_of(const Site& site, const Bounds& extent) const;

  FlatScene& flat_;
  const Motions& motions_;
  MeshTrees& meshes_;
  std::vector<Halfspace>& halfspaces_;
  std::unordered_map<Key, std::uint32_t, KeyHash> known_;
};

}  // namespace kerf
