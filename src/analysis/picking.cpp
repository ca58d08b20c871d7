#include "analysis/picking.hpp"

#include <algorithm>

namespace kerf {
namespace {

constexpr double kOnCapPixels = 0.05;
constexpr double kFlushPixels = 1e-3;

/// A primitive that contains a point, or nearly does.
struct Nearby {
  NodePath path;
  double height;  ///< Signed distance from its surface, in world units.
  bool cuts;
  glm::dvec3 normal;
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
    path_.push_back(0);
    for (size_t i = 0; i < node.children.size(); ++i) {
      // Of the flush faces of a union the later one shows, so it comes first.
      path_.back() = node.unites() ? node.children.size() - 1 - i : i;
      visit(*node.children[path_.back()], to_world, cuts || (subtracts && path_.back() > 0));
    }
    path_.pop_back();
  }

  [[gnu::noinline]] void measure(const Node::Shape& shape, const glm::dmat4& to_world, bool cuts) {
    if (const auto nearest = distance_to_primitive(shape, to_world, pick_point_))
      found.push_back({path_, nearest->height, cuts, nearest->normal});
  }

  const Inspection& inspection_;
  const PickPoint& pick_point_;
  NodePath path_;
};

/// Whether the primitive's face is one of each boolean above it too, and not cut away or buried there.
bool bounds_its_ancestors(const Node& tree, const Nearby& primitive, const PickPoint& pick_point) {
  const auto step = 2 * pick_point.pixel * primitive.normal;
  std::array sides{pick_point.point - step, pick_point.point + step};
  const Node* node = &tree;
  for (const auto index : primitive.path) {
    if (!node->is(CsgOp::group) && node->children.size() > 1 &&
        contains(*node, sides[0], pick_point.time) == contains(*node, sides[1], pick_point.time))
      return false;
    for (auto& side : sides)
      side = glm::inverse(world_transform(glm::dmat4(1), *node, pick_point.time)) * glm::dvec4(side, 1);
    node = node->children[index].get();
  }
  return true;
}

bool is_on_cap(const Inspection& inspection, const PickPoint& pick_point) {
  return inspection.cut && std::abs(inspection.cut->height_of(pick_point.point)) < kOnCapPixels * pick_point.pixel;
}

/// The nearest to its surface first.
std::vector<Nearby> rank_primitives(const Node& tree, const Inspection& inspection, const PickPoint& pick_point,
                                    bool on_cap) {
  auto found = PrimitiveSearch(tree, inspection, pick_point).found;
  // A ghost is a little inside its cutter.
  const double farthest = inspection.ghosts ? pick_point.reach() : pick_point.pixel;
  std::erase_if(found, [&](const Nearby& each) {
    return on_cap ? each.cuts || each.height > 0 : std::abs(each.height) > (each.cuts ? farthest : pick_point.pixel);
  });
  std::ranges::stable_sort(found, {}, [&](const Nearby& each) {
    return std::round(std::abs(each.height) / (kFlushPixels * pick_point.pixel));
  });
  // Several faces may lie in one plane. A wall that is thinner than a pixel passes no test, so the nearest stays first.
  constexpr size_t kMostTested = 16;
  const bool tests =
      found.size() > 1 && !on_cap && !inspection.ghosts && inspection.hidden.empty() && inspection.isolated.empty();
  for (size_t i = 0; tests && i < std::min(found.size(), kMostTested); ++i) {
    if (!bounds_its_ancestors(tree, found[i], pick_point)) continue;
    std::swap(found[0], found[i]);
    break;
  }
  return found;
}

}  // namespace

std::optional<NodePath> primitive_at(const Node& tree, const Inspection& inspection, const PickPoint& pick_point) {
  const auto found = rank_primitives(tree, inspection, pick_point, is_on_cap(inspection, pick_point));
  return found.empty() ? std::nullopt : std::optional(found.front().path);
}

std::vector<NodePath> primitives_through(const Node& tree, const Inspection& inspection, const PickPoint& pick_point) {
  std::vector<NodePath> paths;
  for (auto& each : rank_primitives(tree, inspection, pick_point, false)) paths.push_back(std::move(each.path));
  return paths;
}

std::string kind_of(const Node& node) {
  constexpr std::array kShapes{"group", "box", "sphere", "cylinder", "torus", "plane", "mesh"};
  if (!node.statement.empty()) return std::string(node.statement);
  if (!node.name.empty()) return node.name;
  const auto* operation = std::get_if<CsgOp>(&node.shape);
  return operation != nullptr ? name_of(*operation) : kShapes.at(node.shape.index());
}

std::vector<SourceCall> source_chain(const Node& tree, const NodePath& path) {
  std::vector<SourceCall> calls;
  const Node* node = &tree;
  for (const auto index : path) {
    node = node->children.at(index).get();
    if (node->source.file) calls.push_back({kind_of(*node), node->source});
  }
  std::ranges::reverse(calls);
  return calls;
}

std::vector<SourceCall> sources_along(const Scene& scene, const glm::dvec3& origin, const glm::dvec3& direction,
                                      double distance, double time) {
  // In place of a pixel, a length well above the error of the hit.
  const PickPoint point{origin + distance * direction, 1e-5 * (glm::length(origin) + distance), time};
  const auto path = primitive_at(scene.root, {}, point);
  return path ? source_chain(scene.root, *path) : std::vector<SourceCall>();
}

Pick pick(const Scene& scene, const glm::dvec3& origin, const glm::dvec3& direction, const CastOptions& options) {
  const auto floats = [](const glm::vec3& v) { return std::array{v.x, v.y, v.z}; };
  const Ray ray{.origin = floats(origin), .direction = floats(direction)};
  const double distance = cast(scene, {&ray, 1}, options).distances.front();
  if (std::isinf(distance)) return {};
  return {distance, sources_along(scene, origin, direction, distance, options.time)};
}

}  // namespace kerf
