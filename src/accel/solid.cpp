#include "accel/solid.hpp"

#include "accel/surface_table.hpp"
#include "base/overloaded.hpp"

namespace kerf {
namespace {

/// What a node inherits.
struct Context {
  SurfaceTable::Site site;
  MaterialId body = kDefaultMaterial;
  /// In any operand but the first of a difference or an intersection. A material there paints faces and is no body.
  bool cuts = false;
};

class Lowering {
 public:
  Lowering(Solid& solid, FlatScene& flat, Motions& motions, MeshTrees& meshes)
      : solid_(solid), motions_(motions), surfaces_(flat, motions, meshes, solid.halfspaces) {}

  /// Appends the term for a node, whose placement and material are already in `context`.
  void add_shape(const Node& node, const Context& context) {
    const size_t start = solid_.expression.size();
    const bool unites = node.is(Combine::unite) || node.is(Combine::group);
    const bool combines = std::holds_alternative<Combine>(node.shape);
    Term term{.index = next_index(solid_.bounds),
              .label = static_cast<Label>(context.body),
              .op = unites || (combines && node.children.empty()) ? Term::Op::any : Term::Op::all};
    solid_.expression.emplace_back();
    solid_.bounds.emplace_back();

    const Bounds bounds = !combines                  ? add_primitive(node.shape, context)
                          : term.op == Term::Op::any ? add_union(node, context, term.label)
                                                     : add_intersection(node, context, term.label);
    term.size = static_cast<std::uint32_t>(solid_.expression.size() - start);
    solid_.expression[start] = term;
    solid_.bounds[term.index] = bounds;
  }

 private:
  /// Returns the position of the child's term.
  size_t add_child(const Node& child, const Context& parent, bool cuts) {
    Context context{
        {motions_.enter(parent.site.placement, child), parent.site.paint}, parent.body, parent.cuts || cuts};
    if (child.material) (context.cuts ? context.site.paint : context.body) = *child.material;
    const size_t position = solid_.expression.size();
    add_shape(child, context);
    return position;
  }

  /// Where bodies overlap the later one holds, so it is asked first.
  Bounds add_union(const Node& node, const Context& context, Label& label) {
    Bounds bounds;
    for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
      const Term& term = solid_.expression[add_child(**child, context, false)];
      label = child == node.children.rbegin() || label == term.label ? term.label : kMixed;
      bounds.add(solid_.bounds[term.index]);
    }
    return bounds;
  }

  Bounds add_intersection(const Node& node, const Context& context, Label& label) {
    auto bounds = Bounds::everything();
    bool first = true;
    for (const auto& child : node.children) {
      Term& term = solid_.expression[add_child(*child, context, !first)];
      if (first) label = term.label;
      term.negated = !first && node.is(Combine::subtract);
      if (!term.negated) bounds = overlap(bounds, solid_.bounds[term.index]);
      first = false;
    }
    return bounds;
  }

  Bounds add_primitive(const Node::Shape& shape, const Context& context) {
    const auto& site = context.site;
    double tolerance = 0;
    const auto inside = [&](const SurfaceTable::Entry& entry) {
      solid_.expression.push_back(
          {.index = entry.halfspace, .label = static_cast<Label>(context.body), .negated = entry.outside});
      tolerance = std::max(tolerance, solid_.halfspaces[entry.halfspace].tolerance);
    };
    const auto slab = [&](int axis, double thickness) {
      inside(surfaces_.plane(site, axis, 1, thickness / 2));
      inside(surfaces_.plane(site, axis, -1, thickness / 2));
    };
    std::visit(Overloaded{
                   [](Combine) {},
                   [&](const Box& box) {
                     for (int axis = 0; axis < 3; ++axis) slab(axis, box.size[axis]);
                   },
                   [&](const Sphere& sphere) { inside(surfaces_.sphere(site, sphere.radius)); },
                   [&](const Cone& cone) {
                     slab(2, cone.height);
                     inside(surfaces_.cone_side(site, cone));
                   },
                   [&](const Torus& torus) { inside(surfaces_.torus(site, torus)); },
                   [&](Plane) { inside(surfaces_.plane(site, 2, 1, 0)); },
                   [&](const SharedMesh& mesh) { inside(surfaces_.mesh(site, *mesh)); },
               },
               shape);
    if (std::holds_alternative<Plane>(shape)) return Bounds::everything();
    return motions_.sweep(shape_bounds(shape), site.placement).grown(glm::dvec3(tolerance));
  }

  Solid& solid_;
  Motions& motions_;
  SurfaceTable surfaces_;
};

}  // namespace

Solid solid_of(const Node& object, MaterialId material, FlatScene& flat, Motions& motions, MeshTrees& meshes) {
  Solid solid;
  Lowering(solid, flat, motions, meshes).add_shape(object, {.body = material});
  return solid;
}

}  // namespace kerf
