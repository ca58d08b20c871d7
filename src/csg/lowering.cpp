#include "csg/lowering.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <deque>

#include "csg/surface_table.hpp"
#include "scene/local_origin.hpp"
#include "scene/mesh_repair.hpp"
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

/// What a solid is made of.
struct Census {
  std::vector<double> sizes;  ///< Of each primitive.
  size_t facets = 0;          ///< Of those that are no meshes.
  size_t slanted = 0;         ///< Primitives whose own z lies along no axis. They fill their cells poorly.
  bool is_polyhedral = true;  ///< And at rest.
  bool is_boxes = true;
  bool has_meshes = false;
  bool is_rounded = false;

  /// Triangles are faster to trace than facets and meshes in cells, but cost more to build. They also overlap by a
  /// share of the whole solid's size, which must be small beside its details.
  [[nodiscard]] bool favors_triangles(const Bounds& whole) {
    const size_t max_primitives = has_meshes || 2 * slanted > sizes.size() ? 4000 : 2000;
    constexpr size_t kMaxFacets = 500'000;
    constexpr double kMaxSizeRatio = 2000;
    if (!is_polyhedral || is_boxes || sizes.size() > max_primitives || facets > kMaxFacets) return false;
    const auto median = sizes.begin() + (std::ssize(sizes) - 1) / 2;
    std::ranges::nth_element(sizes, median);
    return max_component(whole.size()) <= kMaxSizeRatio * *median;
  }
};

class Lowering {
 public:
  /// With `as_polyhedra`, every primitive is one halfspace, as a mesh is.
  Lowering(Solid& solid, const Context& root, bool as_polyhedra, const std::stop_token& stop)
      : solid_(solid), surfaces_(solid), contexts_{root}, as_polyhedra_(as_polyhedra), stop_(stop) {}

  Census census;

  /// Appends the term for a node, whose transform and material are already in the context.
  void add_shape(const Node& node) {
    const size_t start = solid_.expression.size();
    const bool combines = std::holds_alternative<CsgOp>(node.shape);
    Term term{.index = next_index(solid_.bounds),
              .label = static_cast<Label>(contexts_.back().material),
              .op = node.unites() || (combines && node.children.empty()) ? Term::Op::any : Term::Op::all};
    solid_.expression.emplace_back();
    solid_.bounds.emplace_back();
    contexts_.back().branched |= node.children.size() > 1;

    const Bounds bounds = !combines                  ? add_primitive(node)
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

  [[gnu::noinline]] Bounds add_primitive(const Node& node) {
    const auto& site = contexts_.back().site;
    const auto& shape = node.shape;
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
    const Overloaded add_surfaces{
        [](CsgOp) {},
        [&](const Box&) {
          for (int axis = 0; axis < 3; ++axis) slab(axis);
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
        [](const MeshPtr&) {},
    };
    const bool is_mesh = std::holds_alternative<MeshPtr>(shape);
    if (is_mesh || as_polyhedra_) {
      inside(surfaces_.mesh(site, extent));
      add_operand(node, solid_.expression.back().index);
    } else {
      std::visit(add_surfaces, shape);
    }
    const auto bounds = std::holds_alternative<Plane>(shape)
                            ? Bounds::everything()
                            : solid_.motions.sweep(extent, site.to_object).grown(glm::dvec3(tolerance));
    census.sizes.push_back(max_component(bounds.size()));
    census.facets += facet_count(shape).value_or(0);
    census.is_polyhedral &= (is_mesh || facet_count(shape)) && !site.to_object.moves();
    const auto axis = glm::abs(glm::normalize(glm::dvec3(site.to_object.matrix[2])));
    census.slanted += max_component(axis) < 0.99 ? 1 : 0;
    census.has_meshes |= is_mesh;
    census.is_rounded |= site.rounding.has_value();
    census.is_boxes &= std::holds_alternative<Box>(shape);
    return bounds;
  }

  void add_operand(const Node& node, std::uint32_t halfspace) {
    const auto& site = contexts_.back().site;
    PolyhedralOperand operand{halfspace, node.shape, site.to_object.matrix, site.rounding};
    if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) {
      const auto closed = as_solid(*mesh);
      if (!closed.mesh) fail("{}. It cannot be part of a boolean", closed.message);
      operand.shape = closed.mesh;
      if (closed.mesh->has_own_look()) {
        const auto own = site.material_override != NO_INDEX ? site.material_override : contexts_.back().material;
        for (const auto& part : node.part_materials) operand.materials.push_back(part.value_or(own));
        if (operand.materials.empty()) operand.materials = {own};
      }
      solid_.meshes.push_back({halfspace, *mesh, operand.materials, site.rounding.has_value()});
    }
    if (!site.to_object.moves()) solid_.polyhedra.push_back(std::move(operand));
  }

  Solid& solid_;
  SurfaceTable surfaces_;
  /// Those of the node and its ancestors, on the heap: they are too large for the call stack.
  std::deque<Context> contexts_;
  bool as_polyhedra_;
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

Context root_context(const glm::dmat4& build_frame, Inherited inherited) {
  Context root{.site = {.to_object = {glm::inverse(build_frame)}}, .material = inherited.material};
  if (inherited.rounded_to_six_digits) root.site.rounding.emplace();
  return root;
}

bool has_attributes(const MeshOperand& operand) {
  return operand.mesh->has_own_look() || !operand.mesh->normals.empty();
}

}  // namespace

glm::dmat4 build_frame_of(const CroppedSolid& object) {
  glm::dmat4 placed(1);
  for (const Node* node : largest_subtree(object.tree).path) placed = node->transform * placed;
  // Only its rotation and origin: a non-uniform scale would distort spheres and tolerances.
  const auto x = glm::normalize(glm::dvec3(placed[0]));
  const auto z = glm::normalize(glm::cross(x, glm::dvec3(placed[1])));
  const glm::dvec3 origin(placed[3]);
  return {glm::dvec4(x, 0), glm::dvec4(glm::cross(z, x), 0), glm::dvec4(z, 0),
          glm::dvec4(origin + choose_local_origin(object.bounds.moved(-origin)), 1)};
}

Solid lower_to_halfspaces(const Node& object, const glm::dmat4& build_frame, Inherited inherited,
                          const std::stop_token& stop) {
  Solid solid;
  Lowering lowering(solid, root_context(build_frame, inherited), false, stop);
  lowering.add_shape(object);
  solid.favors_triangles = lowering.census.favors_triangles(solid.bounds.front());
  solid.has_plain_faces = !lowering.census.is_rounded && std::ranges::none_of(solid.meshes, has_attributes);
  return solid;
}

Solid lower_to_polyhedra(const Node& object, const glm::dmat4& build_frame, Inherited inherited,
                         const std::stop_token& stop) {
  Solid solid;
  Lowering(solid, root_context(build_frame, inherited), true, stop).add_shape(object);
  return solid;
}

void build_polyhedra(Solid& solid, const std::stop_token& stop) {
  tbb::parallel_for_each(solid.polyhedra, [&](const PolyhedralOperand& operand) {
    solid.halfspaces[operand.halfspace].polyhedron = std::make_shared<Polyhedron>(operand, stop);
  });
}

}  // namespace kerf
