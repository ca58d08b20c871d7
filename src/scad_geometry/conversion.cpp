// `convert` recurses as deep as the model nests, so large locals are kept out of it.
#include <tbb/parallel_for_each.h>

#include <glm/gtc/color_space.hpp>

#include "scad_geometry/geometry.hpp"
#include "scad_geometry/meshes.hpp"

namespace kerf::scad {
namespace {

std::shared_ptr<Node> with_source(Node node, const Element& element) {
  if (element.name != nullptr) {
    node.source = element.location.span();
    node.statement = element.name->text;
  }
  if (element.is_user_module) node.name = node.statement;
  return std::make_shared<Node>(std::move(node));
}

}  // namespace

bool Geometry::is_meshed(const Element& element, Use use) {
  if (const auto* extrusion = element.as<op::LinearExtrude>()) return !extrusion->is_prism() || !use.is_shown;
  if (element.as<op::Resize>() != nullptr) return false;
  return !element.is_boolean() && !shape_of(element.operation, false);
}

std::uint64_t Geometry::key_of(const Element& element) {
  // Their meshes may need repair, and the message names the place.
  const bool is_by_place = element.as<op::Polyhedron>() != nullptr;
  return is_by_place ? hash_bytes(element.location.text(), element.hash) : element.hash;
}

void Geometry::collect_meshed(const Element& element) {
  if (is_meshed(element, {.is_shown = true})) return void(meshed_.try_emplace(key_of(element), MeshJob{&element}));
  for (const auto& child : element.children) collect_meshed(child);
}

NodePtr Geometry::convert(const Element& root, Scene& scene) {
  scene_ = &scene;
  meshed_.clear();
  materials_.clear();
  // Each distinct one once, in parallel.
  collect_meshed(root);
  tbb::parallel_for_each(meshed_, [&](auto& job) { job.second.result = shown_mesh_of(*job.second.element); });
  return convert(root, {.is_shown = true, .is_smooth = options_.smooth}, false);
}

NodePtr Geometry::convert(const Element& element, Use use, bool is_colored) {
  if (element.dimension == 0) return nothing_;
  if (element.children.empty() || is_meshed(element, use)) return convert_leaf(element, use);
  const auto node = begin_operation(element, use, is_colored);
  for (const auto& child : element.children) {
    if (child.dimension != 0 || !node->is(CsgOp::unite)) node->children.push_back(convert(child, use, is_colored));
  }
  return node;
}

[[gnu::noinline]] NodePtr Geometry::convert_children(const Element& element, Use use) {
  const auto node = std::make_shared<Node>();
  node->shape = element.combination();
  for (const auto& child : element.children) node->children.push_back(convert(child, use));
  return node;
}

[[gnu::noinline]] NodePtr Geometry::convert_leaf(const Element& element, Use use) {
  throw_if_stopped(options_.stop);
  if (!is_meshed(element, use))
    return with_source({.shape = shape_of(element.operation, use.is_smooth).value()}, element);
  return use.is_shown ? with_source(*meshed_.at(key_of(element)).result, element) : operand_of(element, use);
}

/// The node that will hold the element's children. In OpenSCAD the outermost color wins.
[[gnu::noinline]] std::shared_ptr<Node> Geometry::begin_operation(const Element& element, Use use, bool& is_colored) {
  Node node{.shape = element.combination(), .transform = element.matrix()};
  if (const auto* resize = element.as<op::Resize>())
    node.transform = cached(Result::scaling, element, {}, [&] { return resize_matrix(element, *resize); });
  if (const auto* extrusion = element.as<op::LinearExtrude>()) node.transform = extrusion->stretch();
  if (!use.is_shown) return std::make_shared<Node>(std::move(node));
  if (const auto* color = element.as<op::Color>(); color != nullptr && !is_colored)
    node.material = material_of(color->rgba);
  // An extrusion has one color, or none.
  is_colored |= node.material || element.child_dimension() != element.dimension;
  return with_source(std::move(node), element);
}

std::optional<MaterialId> Geometry::material_of(const glm::dvec4& given) {
  const bool has_color = given.r >= 0 && given.g >= 0 && given.b >= 0;
  const bool translucent = given.a >= 0 && given.a < 1;
  if (!has_color && !translucent) return std::nullopt;
  Material material = kModelMaterial;
  const auto steps = [](double channel) { return static_cast<float>(std::round(std::min(channel, 1.0) * 255) / 255); };
  if (has_color) material.color = glm::convertSRGBToLinear(glm::vec3(steps(given.r), steps(given.g), steps(given.b)));
  if (translucent) material.alpha = steps(given.a);
  const auto [known, is_new] =
      materials_.try_emplace({material.color.r, material.color.g, material.color.b, material.alpha});
  if (is_new) known->second = scene_->add_material(material);
  return known->second;
}

void Geometry::warn(std::string text) {
  const std::scoped_lock lock(mutex_);
  ++warning_count_;
  if (std::ranges::count(warnings_, text) == 0) warnings_.push_back(std::move(text));
}

std::vector<std::string> Geometry::take_warnings() {
  const std::scoped_lock lock(mutex_);
  std::ranges::sort(warnings_);
  return std::exchange(warnings_, {});
}

}  // namespace kerf::scad
