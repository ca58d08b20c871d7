#include "modeling/meshing.hpp"

#include <tbb/parallel_for_each.h>

#include <deque>
#include <glm/gtc/matrix_transform.hpp>
#include <map>

#include "modeling/operands.hpp"
#include "modeling/primitive_surfaces.hpp"
#include "modeling/subtrees.hpp"
#include "modeling/sweeps.hpp"
#include "scene/facets.hpp"
#include "scene/local_origin.hpp"
#include "solid/boolean.hpp"
#include "util/hash.hpp"
#include "util/overloaded.hpp"

namespace kerf::modeling {
namespace {

constexpr double kDefaultSagitta = 1.0 / 5000;
/// Of the largest coordinate, where the numbers have six digits.
constexpr double kSixDigitTolerance = 1e-5;

/// An upper bound, by Gershgorin's theorem. It is rounded, so that turned copies of a shape get the same facets.
double largest_stretch(const glm::dmat3& linear) {
  return static_cast<float>(std::sqrt(max_component(abs_linear(glm::transpose(linear) * linear) * glm::dvec3(1))));
}

struct MeshingOptions {
  double sagitta = 0;
  bool is_painted = false;
};

/// Writes a tree as booleans of meshes. Each distinct one is made once, and all in parallel.
class TreeBuilder {
 public:
  /// The tree is built in `frame`, where `window` holds the result.
  TreeBuilder(const Node& root, const Subtrees& subtrees, const glm::dmat4& frame, const Bounds& window,
              const MeshingOptions& options, const std::stop_token& stop)
      : subtrees_(subtrees), contexts_{{frame}}, window_(window), options_(options), stop_(stop) {
    add(root);
  }

  solid::BooleanTree build() {
    tbb::parallel_for_each(operands_, [&](auto& entry) { make_mesh(entry.second); });
    solid::BooleanTree tree;
    for (const auto& step : steps_) {
      std::visit(Overloaded{[&](CsgOp operation) { tree.begin(operation); }, [&](End) { tree.end(); },
                            [&](const Placement& each) {
                              tree.add(each.operand->mesh, each.frame, each.operand->is_regular, each.paint);
                            }},
                 step);
    }
    return tree;
  }

 private:
  struct Context {
    glm::dmat4 frame;
    solid::Paint paint{0};
    bool cuts = false;  ///< A material then only colors the cut faces.
  };
  struct Operand {
    Node node;
    double sagitta = 0;
    bool is_regular = true;
    bool is_sheet = false;
    solid::IndexedMesh mesh;
  };
  struct Placement {
    const Operand* operand;
    glm::dmat4 frame;
    solid::Paint paint;
  };
  struct End {};

  /// Its own transform has been entered.
  void add(const Node& node) {
    if (!std::holds_alternative<CsgOp>(node.shape) || is_meshed_alone(node)) return add_operand(node);
    const size_t count = node.children.size();
    if (count != 1) steps_.emplace_back(std::get<CsgOp>(node.shape));
    for (size_t i = 0; i < count; ++i) {
      // Where solids overlap the later one holds, so it comes first.
      const Node& child = *node.children[node.unites() ? count - 1 - i : i];
      enter(child, i > 0 && !node.unites());
      add(child);
      contexts_.pop_back();
    }
    if (count != 1) steps_.emplace_back(End());
  }

  [[gnu::noinline]] void enter(const Node& node, bool cuts) {
    throw_if_stopped(stop_);
    auto& context = contexts_.emplace_back(contexts_.back());
    context.frame *= node.transform;
    if (cuts) std::tie(context.cuts, context.paint.x) = std::pair(true, 0);
    if (node.material && options_.is_painted) context.paint[context.cuts ? 1 : 0] = label_of(*node.material);
  }

  /// Its own tolerance must be no coarser than that of the whole.
  [[gnu::noinline, nodiscard]] bool is_meshed_alone(const Node& node) const {
    const auto& subtree = subtrees_.of(node);
    if (!subtrees_.is_worth_meshing(node) || (options_.is_painted && subtree.has_materials)) return false;
    glm::dmat3 linear(contexts_.back().frame);
    if (subtree.is_sheet) linear[2] = glm::dvec3(0);
    return largest_stretch(linear) * max_component(subtree.bounds.reach()) <= 2 * max_component(window_.reach());
  }

  [[gnu::noinline]] void add_operand(const Node& node) {
    const auto& [frame, paint, cuts] = contexts_.back();
    const auto& subtree = subtrees_.of(node);
    Operand operand{{.shape = node.shape, .children = node.children},
                    subtree.is_polyhedral ? 0 : options_.sagitta / largest_stretch(frame)};
    auto key = hash_values(subtree.hash, operand.sagitta);
    if (std::holds_alternative<Plane>(node.shape)) {
      const auto box = transformed(window_.grown(0.3 * window_.size()), glm::inverse(frame));
      operand.node.shape = Box{{box.low.x, box.low.y, std::min(box.low.z, -box.size().z)}, {box.high.x, box.high.y, 0}};
      key = hash_shape(operand.node.shape, 0);
    }
    const auto* mesh = std::get_if<MeshPtr>(&node.shape);
    operand.is_regular = mesh == nullptr || (*mesh)->is_regular;
    operand.is_sheet = subtree.is_sheet;
    steps_.emplace_back(Placement{&operands_.try_emplace(key, std::move(operand)).first->second, frame, paint});
  }

  void make_mesh(Operand& operand) const {
    const auto& node = operand.node;
    if (node.children.empty()) {
      operand.mesh = solid::index_triangles(surface_of_primitive(node.shape, operand.sagitta));
      if (!operand.is_regular) solid::remove_duplicate_triangles(operand.mesh);
    } else if (operand.is_sheet) {
      operand.mesh = solid::index_triangles(extrusion(tessellate(region_of(node, Grid::fine, stop_), stop_)));
    } else {
      operand.mesh = mesh_solid(node, 0, {stop_});
    }
  }

  const Subtrees& subtrees_;
  std::deque<Context> contexts_;  ///< Those of the node and its ancestors.
  Bounds window_;
  MeshingOptions options_;
  const std::stop_token& stop_;
  std::unordered_map<std::uint64_t, Operand> operands_;
  std::vector<std::variant<CsgOp, End, Placement>> steps_;
};

std::optional<solid::PaintedMesh> mesh_tree(const Node& tree, const Bounds& bounds, const MeshingOptions& options,
                                            const solid::Monitor& monitor) {
  if (bounds.empty()) return solid::PaintedMesh();
  if (max_component(bounds.reach()) > 4 * limits::kExportedMagnitude) fail("the solid is unbounded");
  if (const auto scale = shortening_of(bounds); scale != glm::dvec3(1)) {
    auto shortened = tree;
    shortened.transform = glm::scale(glm::dmat4(1), scale);
    shortened.spin.reset();
    shortened.material.reset();
    const auto cropped = crop_operands({.shape = CsgOp::unite, .children = {make_node(std::move(shortened))}});
    auto result = mesh_tree(cropped.tree, cropped.bounds, options, monitor);
    if (!result) return std::nullopt;
    for (auto& vertex : result->mesh.vertices) vertex /= scale;
    return result;
  }
  const auto origin = choose_local_origin(bounds);
  const Subtrees subtrees(tree);
  const bool is_rounded = tree.rounded_to_six_digits || subtrees.of(tree).is_rounded;
  TreeBuilder builder(tree, subtrees, translation(-origin), bounds.moved(-origin), options, monitor.stop);
  auto result = solid::evaluate_booleans(builder.build(),
                                         is_rounded ? kSixDigitTolerance * max_component(bounds.reach()) : 0, monitor);
  if (!result) return std::nullopt;
  for (auto& vertex : result->mesh.vertices) vertex += origin;
  return result;
}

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

solid::IndexedMesh mesh_solid(const Node& solid, double sagitta, const solid::Monitor& monitor) {
  const auto [tree, bounds] = crop_operands(solid);
  return mesh_tree(tree, bounds, {.sagitta = sagitta}, monitor).value().mesh;
}

std::optional<solid::PaintedMesh> mesh_with_materials(const CroppedSolid& solid, const solid::Monitor& monitor) {
  return mesh_tree(solid.tree, solid.bounds, {.is_painted = true}, monitor);
}

}  // namespace kerf::modeling
