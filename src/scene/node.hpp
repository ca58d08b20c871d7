#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "scene/bounds.hpp"
#include "scene/mesh.hpp"

namespace kerf {

/// An index into `Scene::materials`.
using MaterialId = std::uint32_t;

// Solids are centered on their origin, with Z as axis.
struct Box {
  glm::dvec3 size;
};
struct Sphere {
  double radius;
};
/// A cylinder is a cone whose radii are equal.
struct Cone {
  double radius, top_radius, height;
};
struct Torus {
  double radius, tube_radius;
};
/// All of z <= 0.
struct Plane {};

using SharedMesh = std::shared_ptr<const Mesh>;

/// What a node makes of its children.
enum class Combine {
  group,  ///< Separate objects; inside a boolean, their union.
  unite,
  intersect,
  subtract,  ///< The first child less the others.
};

/// A steady turn about an axis through the parent's origin.
struct Spin {
  glm::dvec3 axis{0, 0, 1};  ///< Of length 1.
  double degrees_per_second = 0;
};

struct Node;
/// Nodes are shared, so a file that is placed many times is read and built once.
using SharedNode = std::shared_ptr<const Node>;

struct Node {
  using Shape = std::variant<Combine, Box, Sphere, Cone, Torus, Plane, SharedMesh>;

  Shape shape = Combine::group;
  std::vector<SharedNode> children;
  glm::dmat4 transform{1};
  std::optional<Spin> spin;            ///< Applied after `transform`.
  std::optional<MaterialId> material;  ///< Unset: inherited.
  std::string name;

  [[nodiscard]] bool is(Combine combine) const {
    return std::holds_alternative<Combine>(shape) && std::get<Combine>(shape) == combine;
  }
};

inline SharedNode share(Node node) { return std::make_shared<const Node>(std::move(node)); }

/// Of the shape alone, in its own frame: empty for a `Combine`.
Bounds shape_bounds(const Node::Shape& shape);

/// Encloses all that is worth framing at any time, in the parent's frame. Endless solids, a floor for one, are left
/// out.
Bounds subject_bounds(const Node& node);

}  // namespace kerf
