#include "scene/section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "scene/limits.hpp"
#include "scene/mesh_parts.hpp"
#include "scene/mesh_repair.hpp"

namespace kerf {
namespace {

const Material kCap{.color = {0.05F, 0.30F, 0.62F}, .specular = 0};
const Material kOverlap{.color = {1, 0.005F, 0.01F}, .specular = 0};

/// With larger holes, a mesh is more likely a room or a vessel than a damaged solid.
constexpr double kMaxCappedHoles = 0.05;

std::string message_for(const MeshPtr& mesh) {
  const auto solid = as_solid(mesh);
  if (!solid.mesh) return solid.message + ". Its cut has no cap";
  if (capped_solid(mesh)) return solid.message;
  return fmt::format("{}: its cut has no cap, since the mesh's holes have {:.1f}% of its area; the limit is {:g}%",
                     mesh->source, 100 * solid.filled_share, 100 * kMaxCappedHoles);
}

/// Joins the parts of each model that only make a solid together, and collects what there is to say of the meshes.
NodePtr prepared(const NodePtr& node, std::set<std::string>& messages) {
  if (const auto* mesh = std::get_if<MeshPtr>(&node->shape)) messages.insert(message_for(*mesh));
  if (!node->is(CsgOp::group)) return node;
  if (auto joined = with_parts_joined(node);
      joined != node && capped_solid(std::get<MeshPtr>(joined->children.front()->shape))) {
    prepared(joined->children.front(), messages);
    return joined;
  }
  const auto copy = std::make_shared<Node>(*node);
  for (auto& child : copy->children) child = prepared(child, messages);
  return copy->children == node->children ? node : copy;
}

}  // namespace

SectionPlane section_facing(const Camera& camera, int axis, const Bounds& subject, std::optional<double> at) {
  const double position = at.value_or(subject.empty() ? 0 : subject.center()[axis]);
  const double side = camera.eye[axis] < position ? -1 : 1;
  return {side * glm::dmat3(1)[axis], side * position};
}

void apply_section(Scene& scene, const SectionPlane& cut, bool by_part) {
  std::set<std::string> messages;
  for (auto& object : scene.root.children)
    object = make_node({.children = {prepared(object, messages)}, .is_sectioned = true});
  messages.erase("");
  std::copy_n(messages.begin(), std::min(messages.size(), limits::kWarnings), std::back_inserter(scene.warnings));
  scene.section = {.cap = scene.add_material(by_part ? kOverlap : kCap), .by_part = by_part};
  move_section(scene, cut);
}

void move_section(Scene& scene, const SectionPlane& cut) {
  constexpr const char* kNothingLeft = "the section takes everything away";
  scene.section.value().plane = {cut.normal, cut.offset};
  std::erase(scene.warnings, kNothingLeft);
  const auto& subject = scene.subject;
  if (subject.finite() && cut.height_of(subject.center()) > glm::dot(glm::abs(cut.normal), subject.size()) / 2)
    scene.warnings.emplace_back(kNothingLeft);
}

MeshPtr capped_solid(const MeshPtr& mesh) {
  const auto solid = as_solid(mesh);
  return solid.filled_share <= kMaxCappedHoles ? solid.mesh : nullptr;
}

}  // namespace kerf
