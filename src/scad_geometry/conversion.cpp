#include "scad_geometry/conversion.hpp"

#include <tbb/parallel_for_each.h>

#include <glm/gtc/color_space.hpp>
#include <map>

#include "scad_geometry/meshes.hpp"
#include "scad_geometry/revolve.hpp"

namespace kerf::scad {
namespace {

// `convert` recurses as deep as the model nests, so large locals are kept out of it.
class Converter {
 public:
  Converter(Geometry& geometry, const LoadOptions& options, Scene& scene)
      : geometry_(geometry), options_(options), scene_(scene) {}

  /// Each distinct one once, in parallel.
  void make_meshes(const Element& root) {
    collect_meshed(root);
    tbb::parallel_for_each(meshed_, [&](auto& job) { job.second.result = geometry_.mesh_of(*job.second.element); });
  }

  /// Never null: what is empty still counts as an operand. In OpenSCAD the outermost color wins.
  NodePtr convert(const Element& element, bool is_colored) {
    if (element.dimension == 0) return nothing_;
    if (element.children.empty() || geometry_.is_meshed(element)) return leaf(element);
    const auto node = begin_operation(element, is_colored);
    for (const auto& child : element.children) {
      if (child.dimension != 0 || !node->is(CsgOp::unite)) node->children.push_back(convert(child, is_colored));
    }
    return element.as<op::RotateExtrude>() != nullptr ? revolve(element, *node) : node;
  }

 private:
  struct MeshJob {
    const Element* element;
    NodePtr result;
  };

  void collect_meshed(const Element& element) {
    if (geometry_.is_meshed(element)) return void(meshed_.try_emplace(Geometry::key_of(element), MeshJob{&element}));
    for (const auto& child : element.children) collect_meshed(child);
  }

  static std::shared_ptr<Node> with_source(Node node, const Element& element) {
    if (element.name != nullptr) {
      node.source = element.location.span();
      node.statement = element.name->text;
    }
    if (element.is_user_module) node.name = node.statement;
    return std::make_shared<Node>(std::move(node));
  }

  [[gnu::noinline]] NodePtr leaf(const Element& element) {
    throw_if_stopped(options_.stop);
    if (geometry_.is_meshed(element)) return with_source(*meshed_.at(Geometry::key_of(element)).result, element);
    return with_source({.shape = shape_of(element.operation, options_.smooth).value()}, element);
  }

  /// The node that will hold the element's children.
  [[gnu::noinline]] std::shared_ptr<Node> begin_operation(const Element& element, bool& is_colored) {
    Node node{.shape = element.combination(), .transform = geometry_.matrix_of(element)};
    if (const auto* extrusion = element.as<op::LinearExtrude>()) node.transform = extrusion->stretch();
    if (const auto* color = element.as<op::Color>(); color != nullptr && !is_colored)
      node.material = material_of(color->rgba);
    // An extrusion has one color, or none.
    is_colored |= node.material || element.child_dimension() != element.dimension;
    return with_source(std::move(node), element);
  }

  std::optional<MaterialId> material_of(const glm::dvec4& given) {
    const bool has_color = given.r >= 0 && given.g >= 0 && given.b >= 0;
    const bool translucent = given.a >= 0 && given.a < 1;
    if (!has_color && !translucent) return std::nullopt;
    Material material = kModelMaterial;
    const auto steps = [](double channel) {
      return static_cast<float>(std::round(std::min(channel, 1.0) * 255) / 255);
    };
    if (has_color) material.color = glm::convertSRGBToLinear(glm::vec3(steps(given.r), steps(given.g), steps(given.b)));
    if (translucent) material.alpha = steps(given.a);
    const auto [known, is_new] =
        materials_.try_emplace({material.color.r, material.color.g, material.color.b, material.alpha});
    if (is_new) known->second = scene_.add_material(material);
    return known->second;
  }

  [[gnu::noinline]] NodePtr revolve(const Element& element, const Node& sheet) {
    const auto solid = geometry_.cached(Geometry::Result::revolution, element, options_.smooth ? 1 : 0, [&] {
      return revolved(sheet, *element.as<op::RotateExtrude>(), options_.smooth, options_.stop);
    });
    if (!solid) geometry_.warn(element.description() + std::string(kCrossesAxis));
    return solid ? with_source(*solid, element) : nothing_;
  }

  Geometry& geometry_;
  const LoadOptions& options_;
  Scene& scene_;
  const NodePtr nothing_ = make_node({.shape = CsgOp::unite});
  std::unordered_map<std::uint64_t, MeshJob> meshed_;
  std::map<std::array<float, 4>, MaterialId> materials_;
};

}  // namespace

NodePtr convert(const Element& root, Geometry& geometry, const LoadOptions& options, Scene& scene) {
  Converter converter(geometry, options, scene);
  converter.make_meshes(root);
  return converter.convert(root, false);
}

}  // namespace kerf::scad
