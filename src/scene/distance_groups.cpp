#include "scene/distance_groups.hpp"

#include <algorithm>
#include <numeric>

namespace kerf {
namespace {

constexpr double kApart = 8;
constexpr size_t kMostGroups = 16;

bool are_near(const Bounds& a, const Bounds& b) {
  return a.grown(glm::dvec3(kApart * std::min(glm::length(a.size()), glm::length(b.size())))).overlaps(b);
}

}  // namespace

std::vector<DistanceGroup> group_by_distance(const std::vector<Bounds>& things) {
  DistanceGroup all{std::vector<size_t>(things.size())};
  std::iota(all.members.begin(), all.members.end(), 0);
  for (const auto& bounds : things) all.bounds.add(bounds);
  auto largest_first = all.members;
  std::ranges::stable_sort(largest_first, std::greater(), [&](size_t i) { return glm::length(things[i].size()); });
  std::vector<DistanceGroup> groups;
  for (const size_t index : largest_first) {
    DistanceGroup grown{{index}, things[index]};
    const auto is_near = [&](const DistanceGroup& other) { return are_near(grown.bounds, other.bounds); };
    for (auto other = groups.end(); (other = std::ranges::find_if(groups, is_near)) != groups.end();) {
      if (other->members.size() > grown.members.size()) std::swap(other->members, grown.members);
      std::ranges::copy(other->members, std::back_inserter(grown.members));
      grown.bounds.add(other->bounds);
      groups.erase(other);
    }
    groups.push_back(std::move(grown));
    if (groups.size() > kMostGroups) return {all};
  }
  for (auto& group : groups) std::ranges::sort(group.members);
  return groups.empty() ? std::vector{all} : groups;
}

}  // namespace kerf
