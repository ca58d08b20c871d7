#include "analysis/check/checker.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "analysis/check/clearances.hpp"
#include "analysis/check/overhangs.hpp"
#include "analysis/check/text.hpp"
#include "analysis/check/walls.hpp"
#include "analysis/parts.hpp"
#include "analysis/picking.hpp"
#include "solid/isolation.hpp"
#include "util/timing.hpp"

namespace kerf::checking {
namespace {

/// Parts are near within this share of the model's diagonal.
constexpr double kNear = 0.05;
/// A wall passes if it falls short of the limit by less than this share, as a faceted tube does.
constexpr double kWallAllowance = 0.01;

/// Puts those that are bounded and not empty into the report, and returns them in that order.
std::vector<MeshedPart> mesh_parts(const NodePtr& tree, const std::vector<Part>& parts, const std::stop_token& stop,
                                   CheckReport& report) {
  std::vector<MeshedPart> meshed(parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    std::vector<std::string> given_for_the_whole;
    meshed[i].solid = solid_of(tree, parts[i], given_for_the_whole);
  }
  tbb::parallel_for_each(meshed, [&](MeshedPart& part) {
    if (!is_unbounded(*part.solid)) part = solid::run_in_isolation([&] { return mesh_part(part.solid, stop); });
  });
  const auto size_of = [](const MeshedPart& part) {
    return part.surface ? glm::length(part.surface->bounds().size()) : 0;
  };
  double largest = 0;
  for (const auto& part : meshed) largest = std::max(largest, size_of(part));
  for (size_t i = 0; i < parts.size(); ++i) {
    // Libraries hide a thing by shrinking it.
    if (size_of(meshed[i]) < 1e-5 * largest) meshed[i].surface.reset();
    if (meshed[i].surface) report.parts.push_back({parts[i].name, parts[i].source, meshed[i].volume});
  }
  std::erase_if(meshed, [](const MeshedPart& part) { return !part.surface; });
  return meshed;
}

void report_whole(const MeasuredSolid& whole, CheckReport& report) {
  const auto bounds = solid::bounds_of(whole.mesh);
  std::tie(report.low, report.high) = std::pair(as_point(bounds.low), as_point(bounds.high));
  report.bounds_error = resolution_of(bounds) / 10 + whole.sagitta;
  std::tie(report.volume, report.area) = std::tie(whole.volume, whole.area);
  std::tie(report.center_of_mass, report.center_of_mass_error) = std::pair(as_point(whole.center), whole.center_error);
  for (const auto& body : whole.bodies) report.bodies.push_back({{as_point(body.point)}, body.volume});
  std::ranges::stable_sort(report.bodies, std::greater(), &CheckReport::Body::volume);
}

/// Gathers their triangles, and leaves only those that a report lists. `share` is the relative error of the area.
Estimate total_area(std::vector<Finding>& findings, double share, Triangles& triangles) {
  double area = 0;
  for (const auto& finding : findings) {
    area += finding.area;
    std::ranges::copy(finding.triangles, std::back_inserter(triangles));
  }
  findings.resize(std::min(findings.size(), CheckReport::kMostListed));
  return {area, share * area};
}

void report_printing(const MeshTree& surface, double sagitta, const CheckOptions& options, MappedReport& mapped) {
  auto& report = mapped.report;
  const double diagonal = glm::length(surface.bounds().size());
  const double negligible = std::min({0.05, diagonal / 200, options.wall > 0 ? options.wall / 16 : 1});
  const PrintedSolid solid{surface, solid::find_twins(surface.mesh()), negligible, options.stop};
  // On a curved surface, the border of a region is off by up to half a facet.
  const double area_share = 1e-5 + 8 * std::sqrt(sagitta / diagonal);

  auto [thin, thinnest] = find_thin_walls(solid, (1 - kWallAllowance) * options.wall);
  report.walls.area = total_area(thin, area_share, mapped.thin);
  for (const auto& each : thin) report.walls.regions.push_back({{{as_point(each.at)}, each.area}, each.thinnest});
  if (thinnest) {
    const auto around = Bounds{thinnest->at, thinnest->at}.grown(glm::dvec3(thinnest->thinnest));
    report.walls.thinnest = {thinnest->thinnest, resolution_of(around) / 10 + 2 * sagitta};
    report.walls.at = as_point(thinnest->at);
  }

  auto overhangs = find_overhangs(solid, options.overhang, options.bridge);
  report.overhang_area = total_area(overhangs.unsupported, area_share, mapped.unsupported);
  if (report.overhang_area.value > 0) report.overhang_area.error += overhangs.uncertain_area;
  for (const auto& each : overhangs.unsupported) report.overhangs.push_back({{as_point(each.at)}, each.area});
  mapped.bridges = std::move(overhangs.bridges);
  for (const auto& start : find_islands(solid)) {
    if (report.islands.size() < CheckReport::kMostListed) report.islands.push_back({as_point(start)});
  }
}

/// `tolerance` is how far a point of the mesh may be from the primitive that made it.
void find_sources(const Node& tree, double tolerance, CheckReport& report) {
  std::vector<std::pair<CheckReport::Point, SourceSpan*>> places;
  if (report.walls.thinnest) places.emplace_back(report.walls.at, &report.walls.source);
  const auto add = [&](auto& list) {
    for (auto& each : std::span(list).first(std::min(list.size(), CheckReport::kMostListed)))
      places.emplace_back(each.at, &each.source);
  };
  add(report.bodies);
  add(report.walls.regions);
  add(report.overhangs);
  add(report.islands);
  tbb::parallel_for_each(places, [&](const auto& place) {
    auto path = primitive_at(tree, {}, {as_vector(place.first), tolerance});
    // Beside an edge of a mesh, the distance to it is only rough.
    if (!path) path = primitive_at(tree, {}, {as_vector(place.first), 30 * tolerance});
    const auto calls = path ? source_chain(tree, *path) : std::vector<SourceCall>();
    const auto own =
        std::ranges::find_if(calls, [&](const SourceCall& call) { return *call.span.file == *calls.back().span.file; });
    if (own != calls.end()) *place.second = own->span;
  });
}

}  // namespace

MappedReport check_tree(const NodePtr& tree, bool is_model, const CheckOptions& options) {
  if (!(options.wall >= 0 && options.bridge >= 0 && options.overhang >= 0 && options.overhang <= 90))
    fail("the limits of a wall and a bridge must not be negative, and an overhang's must be from 0 to 90 degrees");
  Stopwatch stopwatch;
  MappedReport mapped;
  auto& report = mapped.report;
  const auto parts = parts_of(tree, is_model, options.parts);
  const auto solid = whole_solid(tree, is_model, report.warnings);
  auto whole = measure_solid(solid, options.stop);
  if (whole.mesh.triangles.empty())
    fail("there is no solid to check: {}", report.warnings.empty() ? "the booleans leave nothing" : report.warnings[0]);
  const bool is_one_part = parts.size() == 1 && options.parts.empty();
  if (is_one_part) report.parts = {{parts[0].name, parts[0].source, whole.volume}};
  const auto meshed_parts = is_one_part ? std::vector<MeshedPart>() : mesh_parts(tree, parts, options.stop, report);
  report.build_ms = stopwatch.lap();

  report_whole(whole, report);
  const MeshTree surface(std::move(whole.mesh), options.stop);
  find_clearances(meshed_parts, kNear * glm::length(surface.bounds().size()), options.stop, report);
  report_printing(surface, whole.sagitta, options, mapped);
  find_sources(*tree, std::min(resolution_of(surface.bounds()), 0.01) + 2 * whole.sagitta, report);
  report.check_ms = stopwatch.lap();
  return mapped;
}

}  // namespace kerf::checking

kerf::CheckReport kerf::check(const Scene& scene, const CheckOptions& options) {
  return checking::check_tree(scale_to_millimeters(scene.root.children.at(0), scene.millimeters_per_unit),
                              scene.kind != Scene::Kind::composed, options)
      .report;
}
