#include "analysis/check/ceilings.hpp"

#include <numbers>

#include "solid/disjoint_sets.hpp"

namespace kerf::checking {

void Ceiling::add_border(const Segment& edge, bool is_held) {
  borders_.push_back({edge[0], edge[1] - edge[0], is_held});
  bounds_.add(edge[0]);
}

void Ceiling::build_tree(const std::stop_token& stop) {
  if (std::ranges::none_of(borders_, &Border::is_held)) return;
  std::vector<FloatBox> boxes;
  boxes.reserve(borders_.size());
  for (const auto& [start, along, is_held] : borders_)
    boxes.push_back(triangle_box(bounds_of(Segment{glm::dvec3(start, 0), glm::dvec3(start + along, 0)})));
  tree_ = {boxes, stop};
}

bool Ceiling::is_held_within(const glm::dvec2& point, double distance) const {
  const glm::dvec3 at(point, 0);
  const auto around = Bounds{at, at}.grown(glm::dvec3(distance));
  return tree_.any_of(
      [&](const Bounds& box) { return box.overlaps(around); },
      [&](std::uint32_t i) {
        const Segment edge{glm::dvec3(borders_[i].start, 0), glm::dvec3(borders_[i].start + borders_[i].along, 0)};
        return borders_[i].is_held && glm::distance(closest_point(edge, at), at) <= distance;
      });
}

bool Ceiling::is_bridged(const glm::dvec2& point, double bridge) const {
  constexpr size_t kDirections = 12;
  if (!is_held_within(point, bridge / 2)) return false;
  std::vector<const Border*> met;
  const auto spans = [&](const glm::dvec2& way) {
    double left = bridge;
    for (const auto& each : {way, -way}) {
      const auto [border, distance] = find_exit(point, each, left);
      if (border == nullptr) return false;
      if (met.size() < 2 * kDirections && std::ranges::count(met, border) == 0) met.push_back(border);
      if (!border->is_held) return false;
      left -= distance;
    }
    return true;
  };
  for (size_t i = 0; i < kDirections; ++i) {
    // Five steps at a time, so that the first few differ much.
    const double angle = 5 * std::numbers::pi * static_cast<double>(i) / kDirections;
    if (spans({std::cos(angle), std::sin(angle)})) return true;
  }
  for (size_t next = 0; next < met.size();) {
    const auto& border = *met[next++];
    const auto way = glm::normalize(border.along);
    if (spans(border.is_held ? glm::dvec2(-way.y, way.x) : way)) return true;
  }
  return false;
}

std::pair<const Ceiling::Border*, double> Ceiling::find_exit(const glm::dvec2& from, const glm::dvec2& way,
                                                             double most) const {
  const Border* nearest = nullptr;
  const auto reciprocal = 1.0 / (glm::dvec3(way, 0) + 1e-100);
  tree_.for_each(
      [&](const Bounds& box) {
        return ray_meets(box.grown({0, 0, 1}), {from, 0}, reciprocal, 0, most);
      },
      [&](std::uint32_t i) {
        const auto& border = borders_[i];
        const double rate = perp_dot(border.along, way);
        const double distance = perp_dot(border.along, border.start - from) / rate;
        const double share = perp_dot(way, border.start - from) / rate;
        if (rate > 0 && std::abs(share - 0.5) < 0.500001 && distance >= 0 && distance <= most)
          std::tie(nearest, most) = std::pair(&border, distance);
      });
  return {nearest, most};
}

Ceilings::Ceilings(const PrintedSolid& solid, double degrees) : roots_(solid.surface.size(), NO_INDEX) {
  const auto& surface = solid.surface;
  const auto is_on_bed = [&](std::uint32_t i) {
    return surface.normal(i).z < -0.9999 &&
           bounds_of(surface.triangle(i)).high.z - surface.bounds().low.z < solid.negligible;
  };
  // A chamfer that is just at the limit passes.
  const double sine = std::sin(glm::radians(std::min(degrees + 0.05, 90.0))) + 1e-6;
  const auto overhangs = [&](std::uint32_t i) { return -surface.normal(i).z > sine && !is_on_bed(i); };
  // Where two cutters meet, a ceiling may fold back by a hair. That is no border.
  const auto belongs = [&](std::uint32_t i) {
    return overhangs(i) || (surface.normal(i).z > 0.99 && width_of(surface.triangle(i)) < 4 * solid.negligible);
  };
  solid::DisjointSets sets(surface.size());
  std::vector<std::uint32_t> borders;
  for (std::uint32_t i = 0; i < surface.size(); ++i) {
    if (!belongs(i)) continue;
    if (overhangs(i)) triangles_.push_back(i);
    for (auto half_edge = 3 * i; half_edge < 3 * i + 3; ++half_edge)
      belongs(solid.neighbor(half_edge)) ? sets.join(i, solid.neighbor(half_edge)) : borders.push_back(half_edge);
  }
  for (const auto i : triangles_) roots_[i] = roots_[sets.root_of(i)] = sets.root_of(i);
  for (const auto half_edge : borders) {
    if (roots_[sets.root_of(half_edge / 3)] == NO_INDEX) continue;
    const bool is_held = surface.way_in(solid.twins[half_edge]).z < -0.1 || is_on_bed(solid.neighbor(half_edge));
    ceilings_[sets.root_of(half_edge / 3)].add_border(surface.edge(half_edge), is_held);
  }
  for (auto& [root, ceiling] : ceilings_) ceiling.build_tree(solid.stop);
}

}  // namespace kerf::checking
