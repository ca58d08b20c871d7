#include "accel/extent.hpp"

#include <map>
#include <optional>

#include "accel/solid.hpp"

namespace kerf {
namespace {

/// A larger tree keeps its loose bounds, as does whatever a search has not ruled out once it has read that many terms.
constexpr size_t kMostNodes = 20'000;
constexpr size_t kMostTermsRead = 100'000;
constexpr int kHalvings = 12;

/// One of the six sides of a box.
struct Side {
  int axis;
  bool high;

  [[nodiscard]] double& of(Bounds& box) const { return (high ? box.high : box.low)[axis]; }
  [[nodiscard]] Side opposite() const { return {axis, !high}; }
};

/// Finds how far a solid's surface reaches, by cutting up the box that reaches farthest and dropping what has none.
class Search {
 public:
  Search(const Solid& solid, Side side) : solid_(solid), side_(side) {}

  /// None if there is no surface in the box at all.
  std::optional<double> within(const Bounds& whole) {
    add(solid_.expression, whole);
    while (!pieces_.empty() && terms_read_ < kMostTermsRead) {
      const auto piece = std::move(pieces_.extract(pieces_.begin()).mapped());
      const auto size = piece.box.size();
      const int longest = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
      for (const bool high : {false, true}) {
        Bounds half = piece.box;
        Side{longest, high}.of(half) = piece.box.center()[longest];
        add(piece.expression, half);
      }
    }
    return pieces_.empty() ? std::nullopt : std::optional(side_.of(pieces_.begin()->second.box));
  }

 private:
  struct Piece {
    Bounds box;
    Expression expression;
  };

  Expression restricted_to(const Expression& expression, const Bounds& box) {
    terms_read_ += expression.size();
    return restricted(solid_, expression, box);
  }

  /// Keeps a box that has some surface, less the thickest slice of that side that has none.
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
    pieces_.emplace(side_.high ? -side_.of(box) : side_.of(box), Piece{box, std::move(expression)});
  }

  const Solid& solid_;
  Side side_;
  std::multimap<double, Piece> pieces_;
  size_t terms_read_ = 0;
};

struct Survey {
  size_t nodes = 0;
  bool cuts = false;

  void add(const Node& node) {
    cuts |= node.is(Combine::subtract) || node.is(Combine::intersect);
    for (const auto& child : node.children) {
      if (++nodes <= kMostNodes) add(*child);
    }
  }
};

Bounds extent_within(const Node& node, const glm::dmat4& parent) {
  const auto placed = parent * node.transform;
  Bounds extent;
  if (node.is(Combine::group)) {
    for (const auto& child : node.children) extent.add(extent_within(*child, placed));
    return extent;
  }
  extent = subject_bounds({.children = {share(node)}, .transform = parent});
  Survey survey;
  survey.add(node);
  if (extent.empty() || !survey.cuts || survey.nodes > kMostNodes) return extent;

  FlatScene unused;
  Motions motions;
  MeshTrees meshes(unused);
  const auto solid = solid_of(node, glm::inverse(placed), {}, unused, motions, meshes);
  // With room around it, so that rounding cannot put a face on its border outside.
  const auto region = extent.grown(glm::dvec3(1e-6 * max_component(extent.reach())));
  for (int i = 0; i < 6; ++i) {
    const Side side{i / 2, i % 2 == 1};
    const auto reach = Search(solid, side).within(region);
    if (!reach) return {};
    side.of(extent) = *reach;
  }
  return extent;
}

}  // namespace

Bounds extent_of(const Node& tree) { return extent_within(tree, glm::dmat4(1)); }

}  // namespace kerf
