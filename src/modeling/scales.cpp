#include "modeling/scales.hpp"

#include "modeling/operands.hpp"
#include "scene/cropping.hpp"

namespace kerf::modeling {
namespace {

/// Between the sizes of one shell and the next.
constexpr double kShellRatio = 1000;

/// Adds the bounds of each primitive along the axes on which it is smaller than `small`, if that is two of them or
/// more.
void add_details(const Node& node, const glm::dmat4& transform, double small, Bounds& details) {
  for (const auto& child : node.children)
    add_details(*child, *std::make_unique<glm::dmat4>(transform * child->transform), small, details);
  auto box = transformed(shape_bounds(node.shape), transform, HUGE_VAL);
  if (box.empty()) return;
  int long_axes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.size()[axis] < small) continue;
    box.low[axis] = box.high[axis] = std::clamp(0.0, box.low[axis], box.high[axis]);
    ++long_axes;
  }
  if (long_axes <= 1) details.add(box);
}

}  // namespace

std::vector<NodePtr> separate_scales(const Node& solid) {
  Node plain{.shape = CsgOp::unite};
  std::vector<NodePtr> solids;
  for_each_united(solid, [&](const Node& node, const glm::dmat4& transform) {
    const auto member = make_node({.shape = node.shape, .children = node.children});
    const auto add_within = [&](const NodePtr& shell) {
      solids.push_back(make_node({.shape = CsgOp::intersect, .children = {member, shell}, .transform = transform}));
    };
    const double size = node.children.empty() ? 0 : max_component(crop_operands(*member).bounds.size());
    Bounds details;
    add_details(*member, glm::dmat4(1), size / kShellRatio, details);
    if (details.empty() || max_component(details.size()) > size / kShellRatio)
      return plain.children.push_back(
          make_node({.shape = node.shape, .children = node.children, .transform = transform}));
    // The shells overlap, so the coarse inside of each is buried in the one before it.
    const auto box = [&](double half) {
      return make_node({.shape = Box{details.center() - half, details.center() + half}});
    };
    double half = 8 * max_component(details.size());
    add_within(box(half));
    for (; half < size; half *= kShellRatio)
      add_within(make_node({.shape = CsgOp::subtract, .children = {box(half * kShellRatio), box(half / 2)}}));
  });
  solids.push_back(make_node(std::move(plain)));
  return solids;
}

}  // namespace kerf::modeling
