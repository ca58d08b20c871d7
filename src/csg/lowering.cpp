#include "csg/lowering.hpp"

#include <algorithm>
#include <deque>

#include "csg/surface_table.hpp"
#include "util/fail.hpp"
#include "util/overloaded.hpp"
#include "util/segmented_array.hpp"

namespace kerf {
namespace {

/// What a node inherits.
struct Context {
  SurfaceTable::SurfaceContext site;
  MaterialId material = kDefaultMaterial;
  /// In any operand but the first of a difference or an intersection. A material there only colors the cut faces.
  bool cuts = false;
  /// Below a node with several children. Above that, rounding moves all faces alike.
  bool branched = false;
};

class Lowering {
 public:
  Lowering(Solid& solid, const Context& root, const std::stop_token& stop)
      : solid_(solid), surfaces_(solid), contexts_{root}, stop_(stop) {}

  /// Appends the term for a node, whose transform and material are already in the context.
  void add_shape(const Node& node) {
    const size_t start = solid_.expression.size();
    const bool unites = node.is(CsgOp::unite) || node.is(CsgOp::group);
    const bool combines = std::holds_alternative<CsgOp>(node.shape);
    Term term{.index = next_index(solid_.bounds),
              .label = static_cast<Label>(contexts_.back().material),
              .op = unites || (combines && node.children.empty()) ? Term::Op::any : Term::Op::all};
    solid_.expression.emplace_back();
    solid_.bounds.emplace_back();
    contexts_.back().branched |= node.children.size() > 1;

    const Bounds bounds = !combines                  ? add_primitive(node.shape)
                          : term.op == Term::Op::any ? add_union(node, term.label)
                                                     : add_intersection(node, term.label);
    term.size = static_cast<std::uint32_t>(solid_.expression.size() - start);
    solid_.expression[start] = term;
    solid_.bounds[term.index] = bounds;
  }

 private:
  [[gnu::noinline]] void enter(const Node& child, bool cuts) {
    throw_if_stopped(stop_);
    auto& context = contexts_.emplace_back(contexts_.back());
    auto& site = context.site;
    if (site.rounding && context.branched)
      site.rounding = site.rounding->through(site.to_object.matrix, child.transform);
    if (child.rounded_to_six_digits && !site.rounding) site.rounding.emplace();
    site.to_object = solid_.motions.enter(site.to_object, child);
    context.cuts |= cuts;
    if (child.material) (context.cuts ? site.material_override : context.material) = *child.material;
  }

  /// Returns the position of the child's term.
  size_t add_child(const Node& child, bool cuts) {
    const size_t position = solid_.expression.size();
    enter(child, cuts);
    add_shape(child);
    contexts_.pop_back();
    return position;
  }

  /// Where solids overlap the later one wins, so it is evaluated first.
  Bounds add_union(const Node& node, Label& label) {
    Bounds bounds;
    for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
      const Term& term = solid_.expression[add_child(**child, false)];
      label = child == node.children.rbegin() || label == term.label ? term.label : kMixed;
      bounds.add(solid_.bounds[term.index]);
    }
    return bounds;
  }

  Bounds add_intersection(const Node& node, Label& label) {
    auto bounds = Bounds::everything();
    bool first = true;
    for (const auto& child : node.children) {
      Term& term = solid_.expression[add_child(*child, !first)];
      if (first) label = term.label;
      term.negated = !first && node.is(CsgOp::subtract);
      if (!term.negated) bounds = intersection(bounds, solid_.bounds[term.index]);
      first = false;
    }
    return bounds;
  }

  [[gnu::noinline]] Bounds add_primitive(const Node::Shape& shape) {
    const auto& site = contexts_.back().site;
    const Bounds extent = shape_bounds(shape);
    double tolerance = 0;
    const auto inside = [&](const SurfaceTable::Entry& entry) {
      solid_.expression.push_back(
          {.index = entry.halfspace, .label = static_cast<Label>(contexts_.back().material), .negated = entry.outside});
      tolerance = std::max(tolerance, solid_.halfspaces[entry.halfspace].tolerance);
    };
    const auto slab = [&](int axis) {
      Bounds low = extent;
      Bounds high = extent;
      low.high[axis] = extent.low[axis];
      high.low[axis] = extent.high[axis];
      inside(surfaces_.plane(site, -glm::dmat3(1)[axis], low.low, low));
      inside(surfaces_.plane(site, glm::dmat3(1)[axis], high.low, high));
    };
    std::visit(
        Overloaded{
            [](CsgOp) {},
            [&](const Box&) {
              for (int axis = 0; axis < 3; ++axis) slab(axis);
            },
            [&](const Trapezoid& t) {
              slab(2);
              slab(1);
              const double rise = t.top.y - t.bottom.y;
              inside(surfaces_.plane(site, {-rise, t.top.left - t.bottom.left, 0}, {t.top.left, t.top.y, 0}, extent));
              inside(surfaces_.plane(site, {rise, t.bottom.right - t.top.right, 0}, {t.top.right, t.top.y, 0}, extent));
            },
            [&](const Sphere& sphere) { inside(surfaces_.sphere(site, sphere)); },
            [&](const Cone& cone) {
              slab(2);
              inside(surfaces_.cone_side(site, cone));
            },
            [&](const Torus& torus) { inside(surfaces_.torus(site, torus)); },
            [&](Plane) {
              inside(surfaces_.plane(site, {0, 0, 1}, {0, 0, 0}, Bounds::centered(glm::dvec3(0))));
            },
            [&](const MeshPtr& mesh) { inside(surfaces_.mesh(site, mesh)); },
        },
        shape);
    if (std::holds_alternative<Plane>(shape)) return Bounds::everything();
    return solid_.motions.sweep(extent, site.to_object).grown(glm::dvec3(tolerance));
  }

  Solid& solid_;

  SurfaceTable surfaces_;
  std::deque<Context>
      contexts_;  ///< The transforms of the node and its ancestors, on the heap: they are too large for the call stack.
  const std::stop_token& stop_;
};

/// A subtree's size, and the frame of its largest part.
struct LargestSubtree {
  size_t nodes = 1;
  std::vector<const Node*> path;  ///< From the innermost node outwards.
};

LargestSubtree largest_subtree(const Node& node) {
  LargestSubtree whole;
  size_t largest = 0;
  for (const auto& child : node.children) {
    auto part = largest_subtree(*child);
    whole.nodes += part.nodes;
    if (part.nodes <= largest || child->spin) continue;
    largest = part.nodes;
    whole.path = std::move(part.path);
    whole.path.push_back(child.get());
  }
  if (4 * largest < 3 * (whole.nodes - 1)) whole.path.clear();
  return whole;
}

}  // namespace

glm::dmat4 build_frame_of(const Node& object) {
  glm::dmat4 placed(1);
  for (const Node* node : largest_subtree(object).path) placed = node->transform * placed;
  // Only its rotation and origin: a non-uniform scale would distort spheres and tolerances.
  const auto x = glm::normalize(glm::dvec3(placed[0]));
  const auto z = glm::normalize(glm::cross(x, glm::dvec3(placed[1])));
  return {glm::dvec4(x, 0), glm::dvec4(glm::cross(z, x), 0), glm::dvec4(z, 0), placed[3]};
}

Solid lower_to_halfspaces(const Node& object, const glm::dmat4& build_frame, Inherited inherited,
                          const std::stop_token& stop) {
  Context root{.site = {.to_object = {glm::inverse(build_frame)}}, .material = inherited.material};
  if (inherited.rounded_to_six_digits) root.site.rounding.emplace();
  Solid solid;
  Lowering(solid, root, stop).add_shape(object);
  return solid;
}

}  // namespace kerf
