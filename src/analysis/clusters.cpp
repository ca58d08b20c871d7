#include "analysis/clusters.hpp"

#include <algorithm>

#include "scene/distance_groups.hpp"
#include "scene/local_origin.hpp"

namespace kerf {
namespace {

void add(Estimate& sum, const Estimate& part) { sum = {sum.value + part.value, sum.error + part.error}; }

CheckReport::Point in_model(const CheckReport::Point& point, const Cluster& cluster) {
  return as_point(as_vector(point) + cluster.origin);
}

void add_pairs(std::vector<CheckReport::Pair>& all, const std::vector<CheckReport::Pair>& own, const Cluster& cluster) {
  for (const auto& [parts, amount, at] : own)
    all.push_back({{cluster.parts[parts[0]], cluster.parts[parts[1]]}, amount, in_model(at, cluster)});
}

void merge_centers(const std::vector<Cluster>& clusters, CheckReport& report) {
  const auto center_of = [](const Cluster& each) { return as_vector(each.report.center_of_mass) + each.origin; };
  const double volume = report.volume.value;
  auto center = center_of(clusters.front());
  for (const auto& each : clusters) {
    if (volume > 0) center += each.report.volume.value / volume * (center_of(each) - center_of(clusters.front()));
  }
  report.center_of_mass = as_point(center);
  for (const auto& each : clusters) {
    const auto& own = each.report;
    report.center_of_mass_error += volume > 0 ? (own.volume.value * own.center_of_mass_error +
                                                 own.volume.error * glm::distance(center_of(each), center)) /
                                                    volume
                                              : 0;
  }
}

}  // namespace

std::vector<Cluster> form_clusters(const std::vector<PlacedPart>& parts) {
  std::vector<Bounds> bounds(parts.size());
  std::ranges::transform(parts, bounds.begin(), &PlacedPart::bounds);
  std::vector<Cluster> clusters;
  for (auto& group : group_by_distance(bounds)) {
    auto& cluster = clusters.emplace_back(Cluster{std::move(group.members), group.bounds});
    cluster.origin = choose_local_origin(cluster.bounds);
    for (const size_t index : cluster.parts) {
      Node solid = *parts[index].solid;
      solid.transform = translation(-cluster.origin) * solid.transform;
      cluster.is_rounded |= solid.rounded_to_six_digits;
      cluster.solids.push_back(make_node(std::move(solid)));
    }
    cluster.whole =
        cluster.solids.size() == 1 ? cluster.solids[0] : make_node({.shape = CsgOp::unite, .children = cluster.solids});
  }
  return clusters;
}

void merge_reports(const std::vector<Cluster>& clusters, CheckReport& report) {
  Bounds bounds;
  for (const auto& cluster : clusters) {
    const auto& own = cluster.report;
    bounds.add(bounds_of(own).moved(cluster.origin));
    report.bounds_error = std::max(report.bounds_error, own.bounds_error);
    add(report.volume, own.volume);
    add(report.area, own.area);
    add(report.overhang_area, own.overhang_area);
    add(report.walls.area, own.walls.area);
    if (own.walls.thinnest && (!report.walls.thinnest || own.walls.thinnest->value < report.walls.thinnest->value)) {
      report.walls.thinnest = own.walls.thinnest;
      report.walls.at = in_model(own.walls.at, cluster);
    }
    for (size_t i = 0; i < own.parts.size(); ++i) report.parts[cluster.parts[i]].volume = own.parts[i].volume;
    add_pairs(report.clashes, own.clashes, cluster);
    add_pairs(report.gaps, own.gaps, cluster);
  }
  report.low = as_point(bounds.low);
  report.high = as_point(bounds.high);
  merge_centers(clusters, report);
  const auto amount = [](const CheckReport::Pair& pair) { return pair.amount.value; };
  std::ranges::stable_sort(report.clashes, std::greater(), amount);
  std::ranges::stable_sort(report.gaps, {}, amount);
}

}  // namespace kerf
