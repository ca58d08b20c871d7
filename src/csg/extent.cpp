#include "csg/extent.hpp"

#include <map>
#include <optional>

#include "csg/decision.hpp"
#include "csg/lowering.hpp"
#include "scene/local_origin.hpp"

namespace kerf {
namespace {

/// Work limits: a larger tree keeps its loose bounds, and a search stops after reading this many terms.
constexpr size_t kMaxNodes = 20'000;
constexpr size_t kMaxTermsRead = 100'000;
constexpr int kHalvings = 12;
/// A column this narrow, relative to the whole, is taken to end at the surface.
constexpr double kNarrow = 1.0 / 512;

/// One of the six sides of a box.
struct Side {
  int axis;
  bool high;

  [[nodiscard]] double& of(Bounds& box) const { return (high ? box.high : box.low)[axis]; }
  [[nodiscard]] Side opposite() const { return {axis, !high}; }
};

/// Finds the extent of a solid's surface on one side by branch and bound: it splits the column that reaches farthest,
/// and shortens the halves.
class Search {
 public:
  Search(const Solid& solid, Side side) : solid_(solid), side_(side) {}

  /// None if there is no surface in the box at all.
  std::optional<double> within(const Bounds& whole, size_t most_terms) {
    add(solid_.expression, whole);
    while (!columns_.empty() && terms_read_ < most_terms) {
      const auto size = columns_.begin()->second.box.size();
      const int u = (side_.axis + 1) % 3;
      const int v = (side_.axis + 2) % 3;
      const int widest = size[u] / whole.size()[u] >= size[v] / whole.size()[v] ? u : v;
      if (size[u] <= kNarrow * whole.size()[u] && size[v] <= kNarrow * whole.size()[v]) break;
      const auto column = std::move(columns_.extract(columns_.begin()).mapped());
      for (const bool high : {false, true}) {
        Bounds half = column.box;
        Side{widest, high}.of(half) = column.box.center()[widest];
        add(column.expression, half);
      }
    }
    return columns_.empty() ? std::nullopt : std::optional(side_.of(columns_.begin()->second.box));
  }

 private:
  struct Column {
    Bounds box;
    Expression expression;
  };

  Expression restricted_to(const Expression& expression, const Bounds& box) {
    terms_read_ += expression.size();
    auto rest = pruned_to(solid_, expression, box);
    const auto table = rest.empty() ? std::nullopt : TruthTable::of(solid_, rest);
    if (table && table->values == 0) rest.clear();
    return rest;
  }

  /// Queues a box that contains surface, after trimming the empty slab on that side.
  void add(const Expression& outer, Bounds box) {
    auto expression = restricted_to(outer, box);
    if (expression.empty()) return;
    double step = side_.opposite().of(box) - side_.of(box);
    for (int i = 0; i < kHalvings; ++i) {
      step /= 2;
      Bounds slice = box;
      side_.opposite().of(slice) = side_.of(box) + step;
      if (restricted_to(expression, slice).empty()) side_.of(box) += step;
    }
    // Ties go to the newest column, so that a flat side needs only one.
    const double depth = side_.high ? -side_.of(box) : side_.of(box);
    columns_.emplace_hint(columns_.lower_bound(depth), depth, Column{box, std::move(expression)});
  }

  const Solid& solid_;
  Side side_;
  std::multimap<double, Column> columns_;
  size_t terms_read_ = 0;
};

struct TreeStats {
  size_t nodes = 0;
  bool cuts = false;

  void add(const Node& node) {
    cuts |= node.is(CsgOp::subtract) || node.is(CsgOp::intersect);
    for (const auto& child : node.children) {
      if (++nodes <= kMaxNodes || !cuts) add(*child);
    }
  }
};

Bounds extent_within(const Node& node, const glm::dmat4& parent, size_t most_terms, const std::stop_token& stop);

/// In the node's frame, before its own spin.
Bounds extent_at_rest(const Node& node, const glm::dmat4& parent, size_t most_terms, const std::stop_token& stop) {
  const auto placed = parent * node.transform;
  Bounds extent;
  if (node.is(CsgOp::group)) {
    for (const auto& child : node.children)
      extent.add(extent_within(*child, placed, most_terms / node.children.size(), stop));
    return extent;
  }
  TreeStats stats;
  stats.add(node);
  if (!stats.cuts) return finite_bounds({.shape = node.shape, .children = node.children, .transform = placed});
  const auto tree = crop_operands(node).tree;
  extent = finite_bounds({.shape = tree.shape, .children = tree.children, .transform = placed});
  if (extent.empty() || stats.nodes > kMaxNodes) return extent;

  const auto origin = choose_local_origin(extent);
  extent = extent.moved(-origin);
  const auto solid = lower_to_halfspaces(tree, glm::inverse(translation(-origin) * placed), {}, stop);
  // Padded, so that rounding cannot put a boundary face outside.
  const auto region = extent.grown(glm::dvec3(1e-6 * max_component(extent.reach())));
  for (int i = 0; i < 6; ++i) {
    const Side side{i / 2, i % 2 == 1};
    const auto reach = Search(solid, side).within(region, most_terms);
    if (!reach) return {};
    side.of(extent) = *reach;
  }
  return extent.moved(origin);
}

Bounds extent_within(const Node& node, const glm::dmat4& parent, size_t most_terms, const std::stop_token& stop) {
  if (!node.spin) return extent_at_rest(node, parent, most_terms, stop);
  return transformed(swept_bounds(extent_at_rest(node, glm::dmat4(1), most_terms, stop), node.spin->axis), parent);
}

}  // namespace

Bounds tight_bounds(const Node& tree, const std::stop_token& stop) {
  return extent_within(tree, glm::dmat4(1), kMaxTermsRead, stop);
}

}  // namespace kerf
