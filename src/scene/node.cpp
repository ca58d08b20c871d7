#include "scene/node.hpp"

#include "base/overloaded.hpp"

namespace kerf {
namespace {

Bounds intersection_bounds(const Node& node) {
  auto common = Bounds::everything();
  for (const auto& child : node.children) {
    if (const auto bounds = subject_bounds(*child); !bounds.empty()) common = overlap(common, bounds);
  }
  return common;
}

Bounds own_bounds(const Node& node) {
  if (node.is(Combine::intersect)) return intersection_bounds(node);
  auto bounds = shape_bounds(node.shape);
  for (const auto& child : node.children) {
    bounds.add(subject_bounds(*child));
    // What is cut from an endless solid is all there is to frame.
    if (node.is(Combine::subtract) && child == node.children.front() && !bounds.empty()) break;
  }
  return bounds;
}

}  // namespace

Bounds shape_bounds(const Node::Shape& shape) {
  const auto upright = [](double radius, double half_height) {
    return Bounds::centered({radius, radius, half_height});
  };
  return std::visit(Overloaded{
                        [](Combine) { return Bounds{}; },
                        [](const Box& box) { return Bounds::centered(box.size / 2.0); },
                        [&](const Sphere& sphere) { return upright(sphere.radius, sphere.radius); },
                        [&](const Cone& c) { return upright(std::max(c.radius, c.top_radius), c.height / 2); },
                        [&](const Torus& t) { return upright(t.radius + t.tube_radius, t.tube_radius); },
                        [](Plane) { return Bounds::everything(); },
                        [](const SharedMesh& mesh) { return mesh->bounds; },
                    },
                    shape);
}

Bounds subject_bounds(const Node& node) {
  const auto own = own_bounds(node);
  if (!own.finite()) return {};
  const auto placed = transformed(own, node.transform);
  return node.spin ? swept(placed, node.spin->axis) : placed;
}

}  // namespace kerf
