// An operand matters only within its window: the bounds that all the booleans above it have in common. Where every
// operand is huge, as in two endless cylinders that cross, those bounds are huge too, and a search shrinks them.
#include "scene/cropping.hpp"

#include <algorithm>
#include <deque>

#include "scene/mesh_node.hpp"
#include "scene/mesh_repair.hpp"
#include "scene/primitive_cropping.hpp"

namespace kerf {
namespace {

/// An operand is cropped if it is this many times the size of its window. Cropping loses the error of numbers that
/// were rounded to six digits, which is needed until it swamps the window.
constexpr double kOversized = 32;
constexpr double kOversizedIfRounded = 1000;
/// Cropped faces stay this far outside the window, relative to its size.
constexpr double kWindowMargin = 0.37;
/// In smaller bounds, floats resolve any part that is measured in millimeters, so the search is saved.
constexpr double kLeastSearchedSize = 1000;
/// The search reads every triangle of a mesh, so it looks only into one that is larger than any real part, and simple.
constexpr double kLeastSearchedMesh = 1e5;
constexpr size_t kMostSearchedTriangles = 20'000;
/// Beyond every operand, and small enough to be squared.
constexpr double kAllOfSpace = 1e30;

double size_of(const Bounds& bounds) { return bounds.empty() ? 0 : max_component(bounds.size()); }

/// A node's place in the solid's frame. They are stored in prefix order.
struct Placement {
  const Node* node;
  Bounds bounds;
  size_t end = 0;                                  ///< Of its subtree. One that spins is not entered.
  std::unique_ptr<const glm::dmat4> into_frame{};  ///< Of a primitive, once the search has needed it.
  Triangles surface{};                             ///< Of a mesh that the search looks into.
};

class Cropper {
 public:
  explicit Cropper(const Node& solid) : is_rounded_(solid.rounded_to_six_digits) { measure(solid, glm::dmat4(1)); }

  CroppedSolid run() {
    const Node& solid = *placements_[0].node;
    const auto loose = placements_[0].bounds;
    const auto bounds = cuts_ && size_of(loose) < kAllOfSpace ? shrink(loose) : loose;
    const bool is_shrunk = size_of(loose) > kOversized * size_of(bounds);
    auto tree = crop_within(is_shrunk ? bounds : loose);
    if (is_shrunk && tree) {
      // Cropped operands no longer cancel outside the window.
      const auto box = bounds.grown(glm::dvec3(kWindowMargin / 2 * size_of(bounds)));
      const auto inner = make_node({.shape = tree->shape, .children = tree->children});
      tree->shape = CsgOp::intersect;
      tree->children = {inner, make_node({.shape = Box{box.low, box.high}})};
    }
    return {tree.value_or(solid), bounds};
  }

 private:
  enum class Side { outside, inside, unknown };

  /// None if nothing is cropped.
  std::optional<Node> crop_within(const Bounds& window) {
    if (!cuts_) return std::nullopt;
    auto children = crop_children(0, window, is_rounded_);
    if (!children) return std::nullopt;
    Node tree = *placements_[0].node;
    tree.children = std::move(*children);
    return tree;
  }

  void measure(const Node& node, const glm::dmat4& transform) {
    const size_t index = placements_.size();
    placements_.push_back({&node});
    cuts_ |= node.is(CsgOp::subtract) || node.is(CsgOp::intersect);
    auto bounds = std::holds_alternative<Plane>(node.shape)
                      ? Bounds::centered(glm::dvec3(kAllOfSpace))
                      : transformed(shape_bounds(node.shape), transform, HUGE_VAL);
    for (const auto& child : node.children) {
      const size_t at = placements_.size();
      if (child->spin) {
        measure_spinning(*child, transform);
      } else {
        measure(*child, frames_.emplace_back(transform * child->transform));
        frames_.pop_back();
      }
      if (at > index + 1 && node.is(CsgOp::intersect)) {
        bounds = intersection(bounds, placements_[at].bounds);
      } else if (at == index + 1 || !node.is(CsgOp::subtract)) {
        bounds.add(placements_[at].bounds);
      }
    }
    placements_[index].bounds = bounds;
    placements_[index].end = placements_.size();
    if (node.children.empty() && size_of(bounds) > kLeastSearchedSize / kOversized) keep_frame(index, transform);
  }

  [[gnu::noinline]] void keep_frame(size_t index, const glm::dmat4& transform) {
    placements_[index].into_frame = std::make_unique<glm::dmat4>(glm::inverse(transform));
    const auto* mesh = std::get_if<MeshPtr>(&placements_[index].node->shape);
    if (mesh != nullptr && size_of(placements_[index].bounds) > kLeastSearchedMesh &&
        (*mesh)->triangle_count() <= kMostSearchedTriangles && as_solid(*mesh).mesh)
      placements_[index].surface = solid_surface(*mesh);
  }

  [[gnu::noinline]] void measure_spinning(const Node& node, const glm::dmat4& parent) {
    const auto at_rest = transformed(Cropper(node).placements_[0].bounds, node.transform);
    const auto swept = swept_bounds(at_rest, node.spin->axis);
    placements_.push_back({&node,
                           swept.empty() || swept.finite() ? transformed(swept, parent, HUGE_VAL)
                                                           : Bounds::centered(glm::dvec3(kAllOfSpace)),
                           placements_.size() + 1});
  }

  [[gnu::noinline]] static Side classify_primitive(const Placement& primitive, const Bounds& box) {
    if (!primitive.into_frame) return Side::unknown;
    const auto& shape = primitive.node->shape;
    std::array<glm::dvec3, 8> corners{};
    Bounds local;
    for (int i = 0; i < 8; ++i) local.add(corners.at(i) = *primitive.into_frame * glm::dvec4(box.corner(i), 1));
    if (std::holds_alternative<Plane>(shape) ? local.low.z > 0 : !local.overlaps(shape_bounds(shape)))
      return Side::outside;
    if (const auto encloses = primitive.surface.empty() ? std::nullopt : surface_encloses(primitive.surface, local))
      return *encloses ? Side::inside : Side::outside;
    return surely_contains(shape, corners) ? Side::inside : Side::unknown;
  }

  [[nodiscard]] Side classify(size_t index, const Bounds& box) const {
    const auto& placement = placements_[index];
    const Node& node = *placement.node;
    if (!placement.bounds.overlaps(box)) return Side::outside;
    if (placement.end == index + 1) return classify_primitive(placement, box);
    const bool unites = node.unites();
    const Side decisive = unites ? Side::inside : Side::outside;
    Side result = unites ? Side::outside : Side::inside;
    for (size_t child = index + 1; child < placement.end; child = placements_[child].end) {
      auto side = classify(child, box);
      if (side != Side::unknown && child > index + 1 && node.is(CsgOp::subtract))
        side = side == Side::inside ? Side::outside : Side::inside;
      if (side == decisive) return side;
      if (side == Side::unknown) result = side;
    }
    return result;
  }

  /// Adds to `found` the small boxes in `box` that may hold some of the solid, until it is larger than `enough`.
  void search(const Bounds& box, double least, double enough, Bounds& found) const {
    if (size_of(found) > enough || found.contains(box)) return;
    const auto side = classify(0, box.grown(glm::dvec3(slack_)));
    if (side == Side::outside) return;
    if (side == Side::inside || size_of(box) <= least) return found.add(box);
    const int axis = box.longest_axis();
    for (const auto& half : box.split(axis, box.center()[axis])) search(half, least, enough, found);
  }

  [[nodiscard]] Bounds shrink(Bounds bounds) {
    constexpr double kResolution = 64;
    if (size_of(bounds) < kLeastSearchedSize) return bounds;
    slack_ = 4 * std::numeric_limits<double>::epsilon() * max_component(bounds.reach());
    for (;;) {
      const double size = size_of(bounds);
      Bounds found;
      search(bounds, size / kResolution, size / 2, found);
      if (found.empty()) return found;
      if (size_of(found) > size / 2 || size_of(found) < slack_) return bounds;
      bounds = found;
    }
  }

  /// The node's children in the solid's frame, or none if none of them is cropped.
  std::optional<std::vector<NodePtr>> crop_children(size_t index, const Bounds& outer, bool is_rounded) {
    const Node& node = *placements_[index].node;
    const auto window =
        node.is(CsgOp::subtract) || node.is(CsgOp::intersect) ? intersection(outer, placements_[index].bounds) : outer;
    std::vector<NodePtr> children;
    size_t position = 0;
    for (size_t child = index + 1; child < placements_[index].end; child = placements_[child].end, ++position) {
      if (auto cropped = crop(child, window, is_rounded)) {
        children.resize(node.children.size());
        children[position] = std::move(cropped);
      }
    }
    if (children.empty()) return std::nullopt;
    keep_others(node, children);
    return children;
  }

  /// Null if it stays as it is.
  NodePtr crop(size_t index, const Bounds& window, bool is_rounded) {
    const Node& node = *placements_[index].node;
    is_rounded |= node.rounded_to_six_digits;
    if (node.spin) return crop_spinning(node, window);
    chain_.push_back(node.transform);
    NodePtr result;
    if (!std::holds_alternative<CsgOp>(node.shape)) {
      const auto& bounds = placements_[index].bounds;
      const double most = (is_rounded ? kOversizedIfRounded : kOversized) * size_of(window);
      if (size_of(bounds) > most) {
        result = crop_leaf(node, window);
      } else if (!bounds.empty() && !window.grown(glm::dvec3(kOversized * size_of(window))).overlaps(bounds)) {
        // A small operand that is far away would coarsen the tolerances as much as a huge one.
        result = make_node({.shape = CsgOp::unite});
      }
    } else if (auto children = crop_children(index, window, is_rounded)) {
      result = with_children(node, std::move(*children));
    }
    chain_.pop_back();
    return result;
  }

  [[gnu::noinline]] NodePtr crop_leaf(const Node& node, const Bounds& window) const {
    if (size_of(window) == 0) return make_node({.shape = CsgOp::unite});
    return crop_primitive(node, chain_, window.grown(glm::dvec3(kWindowMargin * size_of(window))));
  }

  /// At rest, it matters wherever the window would be if that spun instead.
  [[gnu::noinline]] NodePtr crop_spinning(const Node& node, const Bounds& window) const {
    const auto swept = swept_bounds(transformed(window, glm::inverse(frame())), node.spin->axis);
    if (!swept.finite()) return nullptr;
    auto still = std::make_shared<Node>(node);
    still->spin.reset();
    const Node holder{.shape = CsgOp::intersect, .children = {still}};
    auto tree = Cropper(holder).crop_within(swept);
    if (!tree) return nullptr;
    tree->spin = node.spin;
    return in_frame(make_node(std::move(*tree)), frame());
  }

  [[nodiscard]] glm::dmat4 frame() const {
    glm::dmat4 product(1);
    for (const auto& transform : chain_) product *= transform;
    return product;
  }

  static NodePtr in_frame(const NodePtr& node, const glm::dmat4& frame) {
    return frame == glm::dmat4(1) ? node : make_node({.shape = CsgOp::unite, .children = {node}, .transform = frame});
  }

  [[gnu::noinline]] void keep_others(const Node& node, std::vector<NodePtr>& children) const {
    const auto placed = frame();
    for (size_t i = 0; i < children.size(); ++i) {
      if (!children[i]) children[i] = in_frame(node.children[i], placed);
    }
  }

  [[gnu::noinline]] static NodePtr with_children(const Node& node, std::vector<NodePtr> children) {
    return make_node({.shape = node.shape,
                      .children = std::move(children),
                      .material = node.material,
                      .rounded_to_six_digits = node.rounded_to_six_digits});
  }

  std::vector<Placement> placements_;
  std::deque<glm::dmat4> frames_;  ///< Of the node that is being measured and its ancestors.
  std::vector<glm::dmat4> chain_;  ///< The transforms down to the node that is being cropped.
  bool is_rounded_;
  bool cuts_ = false;
  double slack_ = 0;  ///< The rounding error of a placement.
};

}  // namespace

CroppedSolid crop_operands(const Node& solid) { return Cropper(solid).run(); }

}  // namespace kerf
