#include "modeling/meshing.hpp"

#include <deque>
#include <glm/gtc/matrix_transform.hpp>
#include <numbers>
#include <unordered_map>

#include "scene/cropping.hpp"
#include "scene/facets.hpp"
#include "scene/limits.hpp"
#include "scene/local_origin.hpp"
#include "scene/mesh_node.hpp"
#include "scene/mesh_repair.hpp"
#include "solid/boolean.hpp"
#include "util/fail.hpp"
#include "util/hash.hpp"
#include "util/overloaded.hpp"

namespace kerf::solid {
namespace {

constexpr double kDefaultSagitta = 1.0 / 5000;
/// Of the largest coordinate, where the numbers have six digits.
constexpr double kSixDigitTolerance = 1e-5;

void require_few_triangles(double count) {
  if (count > limits::kMeshedTriangles)
    fail("a shape would have {:.3g} triangles; the limit for a mesh is {}", count, limits::kMeshedTriangles);
}

/// A multiple of four, so that a circle keeps its width along both axes.
int sides_within(double sagitta, double radius) {
  const double sides = std::numbers::pi / std::acos(1 - std::min(sagitta / radius, 1.0));
  require_few_triangles(sides);
  return 4 * std::max(static_cast<int>(std::ceil(sides / 4)), 2);
}

Triangles surface_of_cone(Cone cone, double sagitta) {
  if (cone.facets.count == 0) cone.facets = {sides_within(sagitta, std::max(cone.radius, cone.top_radius))};
  auto loft = loft_of(cone);
  if (cone.facets.degrees != 360)
    loft.directions.insert(loft.directions.end(), {facet_direction(cone.facets, cone.facets.count), {0, 0}});
  return loft.surface();
}

Triangles surface_of_sphere(const Sphere& sphere, double sagitta) {
  const int sides = sphere.sides > 0 ? sphere.sides : sides_within(sagitta / 2, sphere.radius);
  require_few_triangles(1.0 * sides * sides);
  auto loft = loft_of(Sphere{sphere.radius, sides});
  if (sphere.sides > 0) return loft.surface();
  // A true sphere keeps its poles and its equator.
  loft.rings.clear();
  for (int i = 0; i <= sides / 2; ++i) {
    const auto from_pole = sphere.radius * facet_direction({sides}, i);
    loft.rings.push_back({from_pole.y, -from_pole.x});
  }
  return loft.surface();
}

Triangles surface_of_torus(const Torus& torus, double sagitta) {
  const Facets around{sides_within(sagitta / 2, torus.radius + torus.tube_radius)};
  const Facets across{sides_within(sagitta / 2, torus.tube_radius)};
  require_few_triangles(2.0 * around.count * across.count);
  const auto corner = [&](int i, int k) {
    const auto tube = torus.tube_radius * facet_direction(across, k);
    return glm::dvec3(std::max(torus.radius + tube.x, 0.0) * facet_direction(around, i), tube.y);
  };
  Triangles surface;
  for (int i = 0; i < around.count; ++i) {
    for (int k = 0; k < across.count; ++k) {
      const std::array quad{corner(i, k), corner(i + 1, k), corner(i + 1, k + 1), corner(i, k + 1)};
      surface.insert(surface.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
    }
  }
  return surface;
}

class TreeBuilder {
 public:
  /// The tree is built in `frame`, where `window` holds the result.
  TreeBuilder(const glm::dmat4& frame, const Bounds& window, double sagitta, const std::stop_token& stop)
      : frames_{frame}, window_(window), sagitta_(sagitta), stop_(stop) {}

  BooleanTree tree;
  bool is_rounded = false;

  /// Its own transform has been entered.
  void add(const Node& node) {
    is_rounded |= node.rounded_to_six_digits;
    if (!std::holds_alternative<CsgOp>(node.shape)) return add_primitive(node.shape);
    const bool needs_term = node.children.size() != 1;
    if (needs_term) tree.begin(std::get<CsgOp>(node.shape));
    for (const auto& child : node.children) {
      enter(*child);
      add(*child);
      frames_.pop_back();
    }
    if (needs_term) tree.end();
  }

 private:
  [[gnu::noinline]] void enter(const Node& node) {
    throw_if_stopped(stop_);
    frames_.push_back(frames_.back() * node.transform);
  }

  [[gnu::noinline]] void add_primitive(const Node::Shape& shape) {
    const auto& frame = frames_.back();
    if (std::holds_alternative<Plane>(shape)) {
      auto box = transformed(window_.grown(0.3 * window_.size()), glm::inverse(frame));
      box = {{box.low.x, box.low.y, std::min(box.low.z, -box.size().z)}, {box.high.x, box.high.y, 0}};
      return add_primitive(Box{box.low, box.high});
    }
    const auto* mesh = std::get_if<MeshPtr>(&shape);
    const bool is_regular = mesh == nullptr || (*mesh)->is_regular;
    const double sagitta = mesh != nullptr || facet_count(shape) ? 0 : sagitta_ / largest_stretch(frame);
    const auto key =
        mesh != nullptr ? reinterpret_cast<std::uintptr_t>(mesh->get()) : hash_values(hash_shape(shape, 0), sagitta);
    const auto [known, is_new] = surfaces_.try_emplace(key);
    if (is_new) known->second = index_triangles(surface_of(shape, sagitta));
    if (is_new && !is_regular) remove_duplicate_triangles(known->second);
    tree.add(known->second, frame, is_regular);
  }

  /// An upper bound, by Gershgorin's theorem. It is rounded, so that turned copies of a shape get the same facets.
  static double largest_stretch(const glm::dmat3& linear) {
    return static_cast<float>(std::sqrt(max_component(abs_linear(glm::transpose(linear) * linear) * glm::dvec3(1))));
  }

  static Triangles surface_of(const Node::Shape& shape, double sagitta) {
    return std::visit(Overloaded{[&](const Cone& cone) { return surface_of_cone(cone, sagitta); },
                                 [&](const Sphere& sphere) { return surface_of_sphere(sphere, sagitta); },
                                 [&](const Torus& torus) { return surface_of_torus(torus, sagitta); },
                                 [](const MeshPtr& mesh) {
                                   if (const auto solid = as_solid(mesh); !solid.mesh) throw Error(solid.message);
                                   return solid_surface(mesh);
                                 },
                                 [&](const auto& /*box*/) { return loft_of(shape).surface(); }},
                      shape);
  }

  std::deque<glm::dmat4> frames_;  ///< Those of the node and its ancestors.
  Bounds window_;
  double sagitta_;
  const std::stop_token& stop_;
  std::unordered_map<std::uint64_t, IndexedMesh> surfaces_;
};

}  // namespace

double default_sagitta(const Node& solid) { return kDefaultSagitta * glm::length(crop_operands(solid).bounds.size()); }

glm::dvec3 shortening_of(const Bounds& bounds) {
  constexpr double kNeedleRatio = 100;
  // Two solids that touch along an edge have a needle in common too, which must stay below the tolerance.
  constexpr double kLeastLength = 100;
  const int axis = bounds.longest_axis();
  const auto size = bounds.size();
  const double length = std::max({size[(axis + 1) % 3], size[(axis + 2) % 3], kLeastLength});
  glm::dvec3 scale(1);
  // A power of two rounds nothing.
  if (size[axis] > kNeedleRatio * length) scale[axis] = std::exp2(std::ceil(std::log2(length / size[axis])));
  return scale;
}

IndexedMesh mesh_cropped_solid(const CroppedSolid& solid, double sagitta, const Monitor& monitor) {
  const auto& [tree, bounds] = solid;
  if (bounds.empty()) return {};
  if (max_component(bounds.reach()) > 4 * limits::kOperandMagnitude) fail("the solid is unbounded");
  if (const auto scale = shortening_of(bounds); scale != glm::dvec3(1)) {
    auto shortened = tree;
    shortened.transform = glm::scale(glm::dmat4(1), scale);
    shortened.spin.reset();
    auto mesh = mesh_solid({.shape = CsgOp::unite, .children = {make_node(std::move(shortened))}}, sagitta, monitor);
    for (auto& vertex : mesh.vertices) vertex /= scale;
    return mesh;
  }
  const auto origin = choose_local_origin(bounds);
  TreeBuilder builder(translation(-origin), bounds.moved(-origin), sagitta, monitor.stop);
  builder.add(tree);
  auto mesh = evaluate_booleans(builder.tree,
                                builder.is_rounded ? kSixDigitTolerance * max_component(bounds.reach()) : 0, monitor);
  for (auto& vertex : mesh.vertices) vertex += origin;
  return mesh;
}

}  // namespace kerf::solid
