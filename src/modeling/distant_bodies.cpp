#include "modeling/distant_bodies.hpp"

#include <algorithm>

#include "modeling/operands.hpp"
#include "scene/cropping.hpp"
#include "scene/distance_groups.hpp"
#include "solid/bodies.hpp"

namespace kerf::modeling {
namespace {

constexpr double kLargestSpread = 1000;

bool has_rounded_numbers(const Node& node) {
  return node.rounded_to_six_digits ||
         std::ranges::any_of(node.children, [](const NodePtr& child) { return has_rounded_numbers(*child); });
}

/// Disjoint solids whose union is the given one.
std::vector<Node> separate_distant_bodies(const Node& solid) {
  const auto members = members_of(solid);
  if (members.size() < 2) return {solid};
  std::vector<Bounds> bounds;
  Bounds whole;
  for (const auto& [node, transform] : members)
    whole.add(bounds.emplace_back(transformed(crop_operands(*node).bounds, transform, HUGE_VAL)));
  const auto groups = group_by_distance(bounds);
  if (std::ranges::none_of(groups, [&](const DistanceGroup& group) {
        return !group.bounds.empty() &&
               max_component(whole.size()) > kLargestSpread * max_component(group.bounds.size());
      }))
    return {solid};
  std::vector<Node> bodies(groups.size(), {.shape = CsgOp::unite, .rounded_to_six_digits = has_rounded_numbers(solid)});
  for (size_t i = 0; i < groups.size(); ++i) {
    for (const size_t index : groups[i].members) bodies[i].children.push_back(make_node(members[index].placed()));
  }
  return bodies;
}

}  // namespace

solid::IndexedMesh mesh_distant_bodies(const Node& solid, double sagitta, const solid::Monitor& monitor) {
  solid::IndexedMesh all;
  for (const auto& body : separate_distant_bodies(solid)) solid::append_mesh(all, mesh_solid(body, sagitta, monitor));
  return all;
}

}  // namespace kerf::modeling
