#include "analysis/check/clearances.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "analysis/check/text.hpp"
#include "modeling/meshing.hpp"
#include "modeling/subtrees.hpp"
#include "scene/limits.hpp"
#include "solid/bodies.hpp"
#include "solid/isolation.hpp"
#include "util/fail.hpp"

namespace kerf::checking {
namespace {

using PartPair = std::array<size_t, 2>;

struct Clearance {
  bool clashes;
  Estimate amount;
  glm::dvec3 at;
};

/// Among many parts, `farthest` would pair most with most, so a part looks no farther than its own size.
double reach_of(const MeshedPart& part, double farthest) {
  return std::min(farthest, glm::length(part.surface.value().bounds().size())) / 2;
}

/// Sweep and prune.
std::vector<PartPair> pairs_within(double farthest, const std::vector<MeshedPart>& parts) {
  Bounds all;
  std::vector<std::pair<Bounds, size_t>> boxes;
  for (const auto& part : parts) {
    boxes.emplace_back(part.surface.value().bounds().grown(glm::dvec3(reach_of(part, farthest))), boxes.size());
    all.add(boxes.back().first);
  }
  const int axis = all.longest_axis();
  std::ranges::sort(boxes, {}, [&](const auto& box) { return box.first.low[axis]; });
  std::vector<PartPair> pairs;
  for (auto a = boxes.begin(); a != boxes.end(); ++a) {
    for (auto b = a + 1; b != boxes.end() && b->first.low[axis] <= a->first.high[axis]; ++b) {
      if (a->first.overlaps(b->first))
        pairs.push_back({std::min(a->second, b->second), std::max(a->second, b->second)});
    }
    if (pairs.size() > limits::kCheckedPairs)
      fail("more than {} pairs of parts are near each other; put those that belong together in a union",
           limits::kCheckedPairs);
  }
  std::ranges::sort(pairs);
  return pairs;
}

bool holds_a_body_of(const MeshedPart& outer, const MeshedPart& inner) {
  return std::ranges::any_of(inner.witnesses, [&](const glm::dvec3& point) { return outer.surface->contains(point); });
}

/// What the two have in common, where that is thicker than `tolerance`.
std::optional<Clearance> find_clash(const MeshedPart& a, const MeshedPart& b, double tolerance,
                                    const std::stop_token& stop) {
  if (-max_component(-intersection(a.surface->bounds(), b.surface->bounds()).size()) <= tolerance) return std::nullopt;
  const Node overlap{.shape = CsgOp::intersect, .children = {a.solid, b.solid}};
  const auto mesher = [&](double sagitta) {
    solid::IndexedMesh thick;
    for (const auto& body : thick_bodies(modeling::mesh_solid(overlap, sagitta, {stop}), tolerance, stop))
      solid::append_mesh(thick, body);
    return thick;
  };
  auto measured = measure_solid(mesher, std::max(a.sagitta, b.sagitta));
  // An overlap may be so shallow that its two meshes say little of the error.
  measured.volume.error = std::max(measured.volume.error, measured.area.value * measured.sagitta);
  if (measured.mesh.triangles.empty()) return std::nullopt;
  // The last body is the largest.
  return Clearance{true, measured.volume, point_within({solid::split_bodies(measured.mesh).back(), stop})};
}

std::optional<Clearance> find_clearance(const MeshedPart& a, const MeshedPart& b, double farthest,
                                        const std::stop_token& stop) {
  auto both = a.surface->bounds();
  both.add(b.surface->bounds());
  const double tolerance = resolution_of(both, a.is_rounded || b.is_rounded) + 2 * std::max(a.sagitta, b.sagitta);
  const auto& [fewer, more] = std::minmax(*a.surface, *b.surface, [](auto& x, auto& y) { return x.size() < y.size(); });
  const auto gap = fewer.shortest_segment(more, std::max(reach_of(a, farthest) + reach_of(b, farthest), 2 * tolerance),
                                          resolution_of(both) / 100);
  const bool touches = gap && length_of(*gap) <= tolerance;
  if (touches || holds_a_body_of(a, b) || holds_a_body_of(b, a)) {
    if (const auto clash = find_clash(a, b, tolerance, stop)) return clash;
  }
  if (!gap) return std::nullopt;
  const double error = touches ? tolerance : resolution_of(both) / 10 + a.sagitta + b.sagitta;
  return Clearance{false, {touches ? 0 : length_of(*gap), error}, center_of(*gap)};
}

}  // namespace

MeshedPart mesh_part(const NodePtr& solid, const std::stop_token& stop) {
  auto measured = measure_solid(*solid, stop);
  MeshedPart part{solid, measured.sagitta, measured.volume, modeling::Subtrees(*solid).of(*solid).is_rounded};
  for (const auto& body : measured.bodies) part.witnesses.push_back(body.point);
  if (!part.witnesses.empty()) part.surface.emplace(std::move(measured.mesh), stop);
  return part;
}

void find_clearances(const std::vector<MeshedPart>& parts, double farthest, const std::stop_token& stop,
                     CheckReport& report) {
  const auto pairs = pairs_within(farthest, parts);
  std::vector<std::optional<Clearance>> found(pairs.size());
  tbb::parallel_for(size_t{0}, pairs.size(), [&](size_t i) {
    throw_if_stopped(stop);
    found[i] =
        solid::run_in_isolation([&] { return find_clearance(parts[pairs[i][0]], parts[pairs[i][1]], farthest, stop); });
  });
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (const auto& each = found[i])
      (each->clashes ? report.clashes : report.gaps).push_back({pairs[i], each->amount, as_point(each->at)});
  }
  const auto amount = [](const CheckReport::Pair& pair) { return pair.amount.value; };
  std::ranges::stable_sort(report.clashes, std::greater(), amount);
  std::ranges::stable_sort(report.gaps, {}, amount);
}

}  // namespace kerf::checking
