#include "analysis/picking.hpp"

#include <algorithm>

namespace kerf {
namespace {

constexpr double kOnCapPixels = 0.05;

/// A primitive that contains a point, or nearly does.
struct Nearby {
  NodePath path;
  double height;  ///< Signed distance from its surface, in world units.
  bool cuts;
};

class PrimitiveSearch {
 public:
  PrimitiveSearch(const Node& tree, const Inspection& inspection, const PickPoint& pick_point)
      : inspection_(inspection), pick_point_(pick_point) {
    visit(tree, glm::dmat4(1), false);
  }

  std::vector<Nearby> found;

 private:
  void visit(const Node& node, const glm::dmat4& parent, bool cuts) {
    if (is_hidden(path_, inspection_)) return;
    const auto to_world = world_transform(parent, node, pick_point_.time);
    if (!std::holds_alternative<CsgOp>(node.shape)) measure(node.shape, to_world, cuts);
    const bool subtracts = node.is(CsgOp::subtract) && path_.size() >= inspection_.isolated.size();
    for (path_.push_back(0); path_.back() < node.children.size(); ++path_.back()) {
      visit(*node.children[path_.back()], to_world, cuts || (subtracts && path_.back() > 0));
    }
    path_.pop_back();
  }

  [[gnu::noinline]] void measure(const Node::Shape& shape, const glm::dmat4& to_world, bool cuts) {
    if (const auto nearest = distance_to_primitive(shape, to_world, pick_point_))
      found.push_back({path_, nearest->height, cuts});
  }

  const Inspection& inspection_;
  const PickPoint& pick_point_;
  NodePath path_;
};

bool is_on_cap(const Inspection& inspection, const PickPoint& pick_point) {
  return inspection.cut && std::abs(inspection.cut->height_of(pick_point.point)) < kOnCapPixels * pick_point.pixel;
}

}  // namespace

std::optional<NodePath> primitive_at(const Node& tree, const Inspection& inspection, const PickPoint& pick_point) {
  auto found = PrimitiveSearch(tree, inspection, pick_point).found;
  const bool on_cap = is_on_cap(inspection, pick_point);
  // A ghost is a little inside its cutter.
  const double farthest = inspection.ghosts ? pick_point.reach() : pick_point.pixel;
  std::erase_if(found, [&](const Nearby& each) {
    return on_cap ? each.cuts || each.height > 0 : std::abs(each.height) > (each.cuts ? farthest : pick_point.pixel);
  });
  if (found.empty()) return std::nullopt;
  return std::ranges::min(found, {}, [](const Nearby& each) { return std::abs(each.height); }).path;
}

}  // namespace kerf
