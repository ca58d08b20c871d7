#include "scene/node.hpp"

#include <algorithm>

#include "util/hash.hpp"
#include "util/overloaded.hpp"

namespace kerf {
namespace {

Bounds intersection_bounds(const Node& node) {
  auto common = Bounds::everything();
  for (const auto& child : node.children) {
    if (const auto bounds = finite_bounds(*child); !bounds.empty()) common = intersection(common, bounds);
  }
  return common;
}

Bounds own_bounds(const Node& node) {
  if (node.is(CsgOp::intersect)) return intersection_bounds(node);
  auto bounds = shape_bounds(node.shape);
  for (const auto& child : node.children) {
    bounds.add(finite_bounds(*child));
    // Of an unbounded solid, only what is cut from it is framed.
    if (node.is(CsgOp::subtract) && child == node.children.front() && !bounds.empty()) break;
  }
  return bounds;
}

struct Parts {
  NodePtr kept, taken;
};

Parts split_tree(const NodePtr& node, const std::function<bool(const Node&)>& apart) {
  if (apart(*node)) return {nullptr, node};
  if (!node->unites()) return {node, nullptr};
  std::vector<NodePtr> kept;
  std::vector<NodePtr> taken;
  for (const auto& child : node->children) {
    auto parts = split_tree(child, apart);
    if (parts.kept) kept.push_back(std::move(parts.kept));
    if (parts.taken) taken.push_back(std::move(parts.taken));
  }
  if (taken.empty()) return {node, nullptr};
  const auto rest = std::make_shared<Node>(*node);
  const auto loose = std::make_shared<Node>(*node);
  rest->children = std::move(kept);
  loose->children = std::move(taken);
  loose->shape = CsgOp::group;
  return {rest, loose};
}

}  // namespace

Bounds shape_bounds(const Node::Shape& shape) {
  const auto upright = [](double radius, double half_height) {
    return Bounds::centered({radius, radius, half_height});
  };
  return std::visit(Overloaded{
                        [](CsgOp) { return Bounds{}; },
                        [](const Box& box) {
                          return Bounds{box.low, box.high};
                        },
                        [&](const Sphere& sphere) { return upright(sphere.radius, sphere.radius); },
                        [](const Cone& cone) {
                          const double widest = std::max(cone.radius, cone.top_radius);
                          return Bounds{{-widest, -widest, cone.bottom}, {widest, widest, cone.top}};
                        },
                        [&](const Torus& t) { return upright(t.radius + t.tube_radius, t.tube_radius); },
                        [](Plane) { return Bounds::everything(); },
                        [](const MeshPtr& mesh) { return mesh->bounds; },
                    },
                    shape);
}

std::uint64_t hash_shape(const Node::Shape& shape, std::uint64_t seed) {
  const auto hash = [&](const auto&... values) { return hash_values(seed, shape.index(), values...); };
  return std::visit(Overloaded{
                        [&](CsgOp op) { return hash(op); },
                        [&](const Box& box) { return hash(box); },

                        [&](const Sphere& sphere) { return hash(sphere.radius, sphere.sides); },
                        [&](const Cone& c) {
                          return hash(c.radius, c.top_radius, c.bottom, c.top, c.facets.count, c.facets.degrees);
                        },
                        [&](const Torus& torus) { return hash(torus); },
                        [&](Plane) { return hash(); },
                        [&](const MeshPtr& mesh) { return hash(mesh->bounds, mesh->triangle_count()); },
                    },
                    shape);
}

bool is_convex(const Node& node) {
  const auto& shape = node.shape;
  if (const auto* cone = std::get_if<Cone>(&shape)) return cone->facets.degrees == 360;
  if (!std::holds_alternative<CsgOp>(shape)) {
    return std::holds_alternative<Box>(shape) || std::holds_alternative<Sphere>(shape) ||
           std::holds_alternative<Plane>(shape);
  }
  return (node.children.size() <= 1 || node.is(CsgOp::intersect)) &&
         std::ranges::all_of(node.children, [](const NodePtr& child) { return is_convex(*child); });
}

NodePtr split_from_unions(const NodePtr& tree, const std::function<bool(const Node&)>& apart) {
  const auto parts = split_tree(tree, apart);
  return parts.kept && parts.taken ? make_node({.children = {parts.kept, parts.taken}}) : tree;
}

Bounds finite_bounds(const Node& node) {
  const auto own = own_bounds(node);
  if (!own.finite()) return {};
  const auto placed = transformed(own, node.transform);
  return node.spin ? swept_bounds(placed, node.spin->axis) : placed;
}

}  // namespace kerf
