#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <glm/glm.hpp>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kerf/node.hpp"
#include "scene/bounds.hpp"
#include "scene/mesh.hpp"

namespace kerf {

/// An index into `Scene::materials`.
using MaterialId = std::uint32_t;

// Round solids have Z as axis.
struct Box {
  glm::dvec3 low, high;
};
struct Sphere {
  double radius;
  int sides = 0;  ///< Of OpenSCAD's faceted sphere; 0 is a true one.
};
/// The sides of a regular prism, with the first corner at +X. Zero is a true circle.
struct Facets {
  int count = 0;
  double degrees = 360;  ///< The angle that the sides span. Beyond it the solid is undefined, and must be cut away.
};
/// A cylinder is a cone whose radii are equal.
struct Cone {
  double radius, top_radius, bottom, top;
  Facets facets;
};
struct Torus {
  double radius, tube_radius;
};
/// All of z <= 0.
struct Plane {};

/// How a node combines its children.
enum class CsgOp {
  group,  ///< Separate objects; inside a boolean, their union.
  unite,
  intersect,
  subtract,  ///< The first child less the others.
};

inline const char* name_of(CsgOp op) {
  return std::array{"group", "union", "intersection", "difference"}.at(static_cast<size_t>(op));
}

/// A rotation at constant speed about an axis through the parent's origin.
struct Spin {
  glm::dvec3 axis{0, 0, 1};  ///< Of length 1.
  double degrees_per_second = 0;
};

struct Node;
/// Nodes are shared, so a file that is placed many times is read and built once.
using NodePtr = std::shared_ptr<const Node>;

/// What OpenSCAD's `#` or `%` marks. It is drawn over the solid, and is no part of it.
struct Overlay {
  enum class Kind { highlight, highlighted_cutter, background };

  NodePtr node;
  Kind kind;
};

struct Node {
  using Shape = std::variant<CsgOp, Box, Sphere, Cone, Torus, Plane, MeshPtr>;

  Shape shape = CsgOp::group;
  std::vector<NodePtr> children;
  glm::dmat4 transform{1};
  std::optional<Spin> spin;                               ///< Applied after `transform`.
  std::optional<MaterialId> material;                     ///< Unset: inherited.
  std::vector<std::optional<MaterialId>> part_materials;  ///< Of a mesh that has `parts`. Only a boolean draws them.
  std::string name;
  /// This subtree's numbers were rounded to six digits, which may have separated coplanar faces.
  bool rounded_to_six_digits = false;
  /// A mesh that is not closed. If only unions lead down to it, it is drawn as an object of its own.
  bool is_surface = false;
  bool is_2d = false;         ///< A flat model, which has a thickness only so that it shows.
  bool is_sectioned = false;  ///< Its objects end at the scene's `section`.
  SourceSpan source;
  std::string_view statement;  ///< The name that its OpenSCAD statement calls. The text lasts as long as the process.
  std::shared_ptr<const std::vector<Overlay>> overlays;  ///< In the space of its children. Only a model's root has any.

  [[nodiscard]] bool is(CsgOp combine) const {
    return std::holds_alternative<CsgOp>(shape) && std::get<CsgOp>(shape) == combine;
  }
  [[nodiscard]] bool unites() const { return is(CsgOp::unite) || is(CsgOp::group); }
};

inline NodePtr make_node(Node node) { return std::make_shared<const Node>(std::move(node)); }

/// The node with each child replaced by what `replace` gives for it. If none changes, that is the node itself.
NodePtr replace_children(const NodePtr& node, const auto& replace) {
  std::shared_ptr<Node> copy;
  for (size_t i = 0; i < node->children.size(); ++i) {
    NodePtr child = replace(node->children[i]);
    if (child == node->children[i]) continue;
    if (!copy) copy = std::make_shared<Node>(*node);
    copy->children[i] = std::move(child);
  }
  return copy ? copy : node;
}

/// A hash of its kind and dimensions. A mesh is identified by its bounds and its number of triangles.
std::uint64_t hash_shape(const Node::Shape& shape, std::uint64_t seed);

/// The bounds of the shape alone, in object space; empty for a `CsgOp`.
Bounds shape_bounds(const Node::Shape& shape);

/// The swept bounds that the camera frames, in the parent's space. Unbounded solids, such as a floor, are left out.
Bounds finite_bounds(const Node& node);

/// Whether the node is known to be a convex solid.
bool is_convex(const Node& node);

/// Takes the nodes that `apart` picks out of the unions that lead down to them, and makes them objects of their own.
NodePtr split_from_unions(const NodePtr& tree, const std::function<bool(const Node&)>& apart);

}  // namespace kerf
