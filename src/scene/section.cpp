#include "scene/section.hpp"

namespace kerf {
namespace {

const Material kCap{.color = {0.05F, 0.30F, 0.62F}, .specular = 0};

/// The same plane in the local space of `transform`.
SectionPlane within(const glm::dmat4& transform, const SectionPlane& cut) {
  const auto plane = glm::dvec4(cut.normal, -cut.offset) * transform;
  const double length = glm::length(glm::dvec3(plane));
  return {glm::dvec3(plane) / length, -plane.w / length};
}

NodePtr with_only_child(Node holder, const NodePtr& child) {
  holder.children = {child};
  return make_node(std::move(holder));
}

/// Each object of a group, under its own copies of the groups above it.
std::vector<NodePtr> lone_objects(const NodePtr& node) {
  if (!node->is(CsgOp::group)) return {node};
  Node holder = *node;
  holder.children.clear();
  std::vector<NodePtr> objects;
  for (const auto& child : node->children) {
    for (const auto& object : lone_objects(child)) objects.push_back(with_only_child(holder, object));
  }
  return objects;
}

/// For a single object. Null unless it is an open mesh.
NodePtr clipped_if_open(const NodePtr& node) {
  if (node->is(CsgOp::group)) {
    const auto inner = clipped_if_open(node->children.front());
    return inner ? with_only_child(*node, inner) : nullptr;
  }
  const auto* mesh = std::get_if<MeshPtr>(&node->shape);
  if (mesh == nullptr || is_closed(**mesh)) return nullptr;
  const auto clipped = std::make_shared<Node>(*node);
  clipped->clipped = true;
  return clipped;
}

struct Sectioner {
  MaterialId cap;
  bool left_one_open = false;

  /// Null if nothing is left. The cut is in the parent's frame.
  NodePtr apply(const NodePtr& node, const SectionPlane& cut) {
    if (!node->is(CsgOp::group)) return apply_to_object(node, cut);
    if (node->spin) return apply_to_spinning_group(node, cut);
    const auto rest = std::make_shared<Node>(*node);
    for (auto& child : rest->children) child = apply(child, within(node->transform, cut));
    std::erase(rest->children, nullptr);
    return rest;
  }

  /// The plane is static, so it is applied above the spin, to each object separately.
  [[gnu::noinline]] NodePtr apply_to_spinning_group(const NodePtr& node, const SectionPlane& cut) {
    Node rest{.children = lone_objects(node)};
    for (auto& object : rest.children) object = apply_to_object(object, cut);
    std::erase(rest.children, nullptr);
    return make_node(std::move(rest));
  }

  [[gnu::noinline]] NodePtr apply_to_object(const NodePtr& node, const SectionPlane& cut) {
    const auto bounds = finite_bounds(*node);
    if (bounds.empty()) return node;
    const double reach = glm::dot(glm::abs(cut.normal), bounds.size()) / 2;
    if (cut.height_of(bounds.center()) + reach <= 0) return node;
    if (cut.height_of(bounds.center()) - reach >= 0) return nullptr;

    if (auto clipped = clipped_if_open(node)) {
      left_one_open = true;
      return clipped;
    }
    // A plane primitive is solid below its local z = 0.
    const auto axes = axes_of({.eye = cut.normal, .target = glm::dvec3(0)});
    const glm::dmat4 frame(glm::dvec4(axes.up, 0), glm::dvec4(axes.right, 0), glm::dvec4(-cut.normal, 0),
                           glm::dvec4(cut.offset * cut.normal, 1));
    return make_node({.shape = CsgOp::subtract,
                      .children = {node, make_node({.shape = Plane{}, .transform = frame, .material = cap})}});
  }
};

}  // namespace

SectionPlane section_facing(const Camera& camera, int axis, const Bounds& subject, std::optional<double> at) {
  const double position = at.value_or(subject.empty() ? 0 : subject.center()[axis]);
  const double side = camera.eye[axis] < position ? -1 : 1;
  return {side * glm::dmat3(1)[axis], side * position};
}

void apply_section(Scene& scene, const SectionPlane& cut) {
  Sectioner sectioner{scene.add_material(kCap)};
  scene.root = *sectioner.apply(make_node(scene.root), cut);
  const auto& subject = scene.subject;
  if (subject.finite() && cut.height_of(subject.center()) > glm::dot(glm::abs(cut.normal), subject.size()) / 2)
    scene.warnings.emplace_back("the section takes everything away");
  if (!sectioner.left_one_open) return;
  scene.clip_plane = {cut.normal, cut.offset};
  scene.warnings.emplace_back("a mesh that is not closed has no inside, so its cut has no cap");
}

}  // namespace kerf
