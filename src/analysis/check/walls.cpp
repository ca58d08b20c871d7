#include "analysis/check/walls.hpp"

#include <map>
#include <numbers>
#include <unordered_map>

#include "analysis/check/chords.hpp"
#include "solid/disjoint_sets.hpp"
#include "solid/polygons.hpp"

namespace kerf::checking {
namespace {

/// Sides that converge by less than 4 degrees are a wall, even if they meet in the end.
constexpr double kWedgeSine = 0.07;

Bounds box_around(const ChordBundle& bundle) {
  Bounds bounds;
  for (const auto& corner : bundle.corners) bounds.add(glm::dvec3(corner));
  return bounds;
}

double distance_to(const ChordBundle& bundle, const glm::dvec3& point) {
  double least = HUGE_VAL;
  for (size_t i = 0; i < bundle.corners.size(); ++i) {
    const Segment side{bundle.corners[i], bundle.corners[(i + 1) % bundle.corners.size()]};
    least = std::min(least, glm::distance(closest_point(side, point), point));
  }
  return least;
}

/// A bundle is part of a tip if the material narrows from there, through other such bundles, to nothing.
void erase_tips(std::vector<ChordBundle>& bundles, const std::stop_token& stop) {
  const auto is_wall = [](const ChordBundle& each) { return each.taper < kWedgeSine; };
  const std::span tapering(std::stable_partition(bundles.begin(), bundles.end(), is_wall), bundles.end());
  const auto rounding_of = [](const ChordBundle& each) { return 1e-5 * glm::length(box_around(each).size()); };
  const auto runs_out = [&](const ChordBundle& each) { return each.shortest().w <= rounding_of(each); };
  std::vector<std::uint32_t> tips;
  for (std::uint32_t i = 0; i < tapering.size(); ++i) {
    if (runs_out(tapering[i])) tips.push_back(i);
  }
  if (tips.empty()) return;
  std::vector<FloatBox> narrow_ends;
  for (const auto& each : tapering) narrow_ends.push_back(float_box({each.shortest(), each.shortest()}));
  const BoxTree tree(narrow_ends, stop);
  std::vector<bool> is_tip(tapering.size());
  for (const auto tip : tips) is_tip[tip] = true;
  for (size_t next = 0; next < tips.size(); ++next) {
    const auto& tip = tapering[tips[next]];
    // Across a fold, the chords of two triangles end a little apart.
    const double reach = rounding_of(tip) + 0.02 * tip.center().w;
    const auto around = box_around(tip).grown(glm::dvec3(reach));
    tree.for_each([&](const Bounds& box) { return box.overlaps(around); },
                  [&](std::uint32_t other) {
                    const auto end = tapering[other].shortest();
                    if (is_tip[other] || end.w < tip.shortest().w || distance_to(tip, end) > reach) return;
                    is_tip[other] = true;
                    tips.push_back(other);
                  });
  }
  for (const auto tip : tips) tapering[tip].corners.clear();
  std::erase_if(bundles, [](const ChordBundle& each) { return each.corners.empty(); });
}

/// Lists of the bundles whose chords have midpoints in the same cells, of two staggered grids.
std::vector<std::vector<std::uint32_t>> group_by_place(const std::vector<ChordBundle>& bundles, double cell) {
  solid::DisjointSets sets(bundles.size());
  std::unordered_map<std::uint64_t, std::uint32_t> occupants;
  for (std::uint32_t i = 0; i < bundles.size(); ++i) {
    for (const auto& corner : bundles[i].corners) {
      for (const int grid : {0, 1}) {
        const glm::i64vec3 at(glm::floor(bundles[i].midpoint(corner) / cell + solid::kOblique + 0.5 * grid));
        const auto key = solid::scramble(solid::scramble(solid::scramble(2 * at.x + grid) + at.y) + at.z);
        sets.join(i, occupants.try_emplace(key, i).first->second);
      }
    }
  }
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_root;
  for (std::uint32_t i = 0; i < bundles.size(); ++i) by_root[sets.root_of(i)].push_back(i);
  std::vector<std::vector<std::uint32_t>> groups;
  groups.reserve(by_root.size());
  for (auto& [root, members] : by_root) groups.push_back(std::move(members));
  return groups;
}

/// Whether the material there ends at once in some direction, and goes on in the opposite one.
bool is_burr(const PrintedSolid& solid, const ChordBundle& bundle) {
  const auto middle = bundle.midpoint(bundle.center());
  const auto u = glm::normalize(glm::cross(bundle.direction, solid::kOblique));
  const auto v = glm::cross(bundle.direction, u);
  for (int i = 0; i < 8; ++i) {
    const auto way = std::cos(i * std::numbers::pi / 4) * u + std::sin(i * std::numbers::pi / 4) * v;
    if (solid.surface.cast(middle, way, 0, solid.negligible) &&
        !solid.surface.cast(middle, -way, 0, 4 * solid.negligible))
      return true;
  }
  return false;
}

/// A blade whose sides meet at a very small angle is given by its middle, and not by its edge.
glm::dvec4 thinnest_chord(const ChordBundle& bundle) {
  if (bundle.is_neck) return (bundle.corners[0] + bundle.corners[1]) / 2.0;
  const auto shortest = bundle.shortest();
  const auto center = bundle.center();
  const bool is_even = shortest.w > 0.999 * center.w;
  return is_even || shortest.w < 0.05 * center.w ? center : glm::mix(shortest, center, 1e-3);
}

/// The thinnest of a region's chords, but for burrs and for a speck of that area. None if it is all burrs.
std::optional<glm::dvec4> thinnest_of(const PrintedSolid& solid, const std::vector<const ChordBundle*>& bundles,
                                      double speck) {
  // Of chords that are as long but for rounding, the one with the most area around it is the best place to show.
  std::vector<std::tuple<float, double, size_t>> order;
  for (size_t i = 0; i < bundles.size(); ++i) order.emplace_back(thinnest_chord(*bundles[i]).w, -bundles[i]->area(), i);
  std::ranges::sort(order);
  std::optional<glm::dvec4> thinnest;
  for (auto each = order.begin(); each != order.end() && speck > 0; ++each) {
    const auto& bundle = *bundles[std::get<size_t>(*each)];
    if (is_burr(solid, bundle)) continue;
    thinnest = thinnest_chord(bundle);
    // What ends on an edge or a vertex stands for a patch as wide as it is thick.
    const double area = bundle.area();
    const double patch = thinnest->w * (thinnest->w + glm::length(box_around(bundle).size()));
    speck -= area > 1e-6 * patch ? area : patch;
  }
  return thinnest;
}

/// The first `measuring` bundles tell the thickness. The rest only add area.
std::vector<Finding> form_regions(const PrintedSolid& solid, const std::vector<ChordBundle>& bundles, size_t measuring,
                                  double depth) {
  const double speck = solid.speck_area();
  const auto groups = group_by_place(bundles, depth);
  return solid.collect<Finding>(groups.size(), [&](std::uint32_t group, std::vector<Finding>& regions) {
    Finding region;
    std::vector<const ChordBundle*> measures;
    for (const auto i : groups[group]) {
      if (i < measuring) measures.push_back(&bundles[i]);
      region.area += bundles[i].area();
      for (const auto& triangle : bundles[i].triangles())
        std::ranges::copy(triangle, std::back_inserter(region.triangles));
    }
    // However small a neck is, much may hang on it; but its grooves must be as long as it is wide.
    const auto is_whole_neck = [&](const ChordBundle* each) {
      return each->is_neck && region.area > std::pow(each->center().w, 2);
    };
    if (region.area < speck && std::ranges::none_of(measures, is_whole_neck)) return;
    const auto chord = thinnest_of(solid, measures, speck);
    if (!chord) return;
    std::tie(region.at, region.thinnest) = std::pair(glm::dvec3(*chord), chord->w);
    regions.push_back(std::move(region));
  });
}

/// Some wall is about this thick, by a few rays between parallel faces; or infinity.
double sample_thickness(const PrintedSolid& solid) {
  constexpr std::uint32_t kRays = 1000;
  const auto& surface = solid.surface;
  double least = HUGE_VAL;
  for (std::uint32_t i = 0; i < surface.size(); i += surface.size() / kRays + 1) {
    const auto from = center_of(surface.triangle(i));
    const auto hit = surface.cast(from, -surface.normal(i), PrintedSolid::epsilon_at(from), least);
    if (hit && glm::dot(surface.normal(hit->triangle), surface.normal(i)) < -0.999) least = hit->distance;
  }
  return least;
}

std::vector<Finding> regions_thinner_than(const PrintedSolid& solid, double depth) {
  auto bundles = find_normal_chords(solid, depth);
  erase_tips(bundles, solid.stop);
  const size_t measuring = bundles.size();
  if (measuring > 0) std::ranges::move(find_flanks(solid, bundles, depth), std::back_inserter(bundles));
  return form_regions(solid, bundles, measuring, depth);
}

}  // namespace

WallFindings find_thin_walls(const PrintedSolid& solid, double limit) {
  WallFindings findings;
  if (limit > 0) findings.thin = regions_thinner_than(solid, limit);
  std::ranges::stable_sort(findings.thin, std::greater(), &Finding::area);
  auto regions = std::span<const Finding>(findings.thin);
  std::vector<Finding> thicker;
  const double diagonal = glm::length(solid.surface.bounds().size());
  const double known = regions.empty() ? 1.001 * sample_thickness(solid) : 0;
  for (double depth = std::max(limit, diagonal / 1000); regions.empty() && depth < diagonal;) {
    depth = depth < known ? std::min(4 * depth, known) : 2 * depth;
    regions = thicker = regions_thinner_than(solid, depth);
  }
  // A sliver does not hide a wall.
  const auto rank = [&](const Finding& each) { return std::pair(each.area < solid.speck_area(), each.thinnest); };
  if (!regions.empty()) findings.thinnest = *std::ranges::min_element(regions, {}, rank);
  return findings;
}

}  // namespace kerf::checking
