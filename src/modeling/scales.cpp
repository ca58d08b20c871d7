#include "modeling/scales.hpp"

#include "modeling/operands.hpp"
#include "scene/cropping.hpp"

namespace kerf::modeling {
namespace {

/// Between the sizes of one shell and the next.
constexpr double kShellRatio = 1000;

int count_of(const glm::bvec3& axes) { return (axes.x ? 1 : 0) + (axes.y ? 1 : 0) + (axes.z ? 1 : 0); }

/// The primitives that are small along two axes or all three.
struct Details {
  Bounds bounds;               ///< Along those axes.
  glm::bvec3 are_long{false};  ///< As a bore is along its own.
};

void add_details(const Node& node, const glm::dmat4& transform, double small, Details& details) {
  for (const auto& child : node.children)
    add_details(*child, *std::make_unique<glm::dmat4>(transform * child->transform), small, details);
  auto box = transformed(shape_bounds(node.shape), transform, HUGE_VAL);
  if (box.empty()) return;
  const auto is_long = glm::greaterThanEqual(box.size(), glm::dvec3(small));
  if (count_of(is_long) > 1) return;
  const auto near = glm::clamp(glm::dvec3(0), box.low, box.high);
  details.bounds.add(Bounds{glm::mix(box.low, near, is_long), glm::mix(box.high, near, is_long)});
  details.are_long = details.are_long || is_long;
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
    const auto cropped = node.children.empty() ? CroppedSolid() : crop_operands(*member);
    const double size = max_component(cropped.bounds.size());
    Details found;
    add_details(cropped.tree, glm::dmat4(1), size / kShellRatio, found);
    const auto& details = found.bounds;
    if (details.empty() || max_component(details.size()) > size / kShellRatio)
      return plain.children.push_back(make_node(Member{&node, transform}.placed()));
    // The shells overlap, so the coarse inside of each is buried in the one before it.
    // Around a bore they are tubes.
    const auto box = [&](double half, double length) {
      const auto reach =
          glm::mix(glm::dvec3(half), glm::dvec3(length), found.are_long && glm::bvec3(count_of(found.are_long) == 1));
      return make_node({.shape = Box{details.center() - reach, details.center() + reach}});
    };
    double half = 8 * max_component(details.size());
    add_within(box(half, 2 * size));
    for (; half < size; half *= kShellRatio)
      add_within(make_node(
          {.shape = CsgOp::subtract, .children = {box(half * kShellRatio, 2 * size), box(half / 2, 3 * size)}}));
  });
  solids.push_back(make_node(std::move(plain)));
  return solids;
}

}  // namespace kerf::modeling
