#include "analysis/checker.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "analysis/clusters.hpp"
#include "analysis/estimators.hpp"
#include "analysis/parts.hpp"
#include "analysis/picking.hpp"
#include "scene/limits.hpp"
#include "util/timing.hpp"

namespace kerf {
namespace {

/// Lengths below this share of the largest coordinate are rounding. A `.csg` file has six digits.
constexpr double kResolution = 2e-5;
/// Parts are near within this share of the model's diagonal.
constexpr double kNear = 0.05;

double resolution_of(const Bounds& bounds) { return kResolution * max_component(bounds.reach()); }

/// The measurements of one cluster of parts, in its own frame.
class Measurements {
 public:
  struct Body {
    std::uint32_t instance;
    Bounds bounds;
  };

  /// Parts that overlap by less than `rounding` touch, however well the lines resolve them.
  Measurements(LineSampler& sampler, const CheckOptions& options, double effort, double rounding, CheckReport& report)
      : sampler_(sampler), options_(options), effort_(effort), rounding_(rounding), report_(report) {}

  /// Returns false if no line meets the solid.
  bool find_bounds(const Body& whole) {
    std::vector<LineQuery> queries;
    for (int i = 0; i < 6; ++i) {
      queries.push_back(query_of(gpu::GOAL_EXTREME, whole));
      queries.back().axis[i % 3] = i < 3 ? 1 : -1;
    }
    const auto extremes = minimize(sampler_, queries, survey_of(queries, 1.5e5), 2e4 * effort_, options_.stop);
    if (!std::ranges::all_of(extremes, &Least::exists)) return false;
    for (int i = 0; i < 6; ++i) {
      // The BLAS's box is a true bound, and usually tight.
      const double outer = i < 3 ? whole.bounds.low[i] : -whole.bounds.high[i - 3];
      const double slack = std::max(extremes[i].score - outer, 0.0);
      const double error = std::min(slack, 1e-3 * glm::length(whole.bounds.size()));
      report_.bounds_error = std::max(report_.bounds_error, error + resolution_of(whole.bounds) / 10);
      (i < 3 ? bounds_.low : bounds_.high)[i % 3] = extremes[i].at[i % 3];
    }
    report_.low = as_point(bounds_.low);
    report_.high = as_point(bounds_.high);
    return true;
  }

  /// `bed` is the height of the model's lowest point.
  void measure_whole(const Body& whole, double bed) {
    auto query = query_of(gpu::GOAL_WALL, whole);
    query.limits = print_limits(options_.wall, options_.overhang, bounds_);
    query.limits.bed_height += static_cast<float>(bed - bounds_.low.z + rounding_);
    const auto surveyed = survey_within_budget(query);
    const auto area_of = [&](double BundleResult::*area) {
      auto estimate = surveyed.estimate([&](const BundleResult& each) { return each.*area; });
      // A patch that no line met may have the area of a few.
      estimate.error += 1e-4 * estimate.value + 6 * std::pow(glm::length(query.region.size()), 2) / surveyed.lines;
      return estimate;
    };
    report_.area = area_of(&BundleResult::area);
    report_.walls.area = area_of(&BundleResult::thin_area);
    report_.overhang_area = area_of(&BundleResult::overhang_area);
    report_.volume = volume_of(surveyed, bounds_);
    find_center_of_mass(surveyed, query.region.center());

    const auto thinnest = minimize(sampler_, {&query, 1}, {&surveyed, 1}, 5e4 * effort_, options_.stop).front();
    if (!thinnest.exists()) return;
    report_.walls.thinnest = {thinnest.score, thinnest.last_gain + resolution_of(bounds_)};
    report_.walls.at = as_point(thinnest.at);
  }

  void measure_parts(const std::vector<Body>& parts) {
    if (parts.size() == 1) return void(report_.parts[0].volume = report_.volume);
    std::vector<LineQuery> queries;
    queries.reserve(parts.size());
    for (const auto& part : parts) queries.push_back(query_of(gpu::GOAL_VOLUME, part));
    const auto surveys = survey_of(queries, 1.5e6);
    for (size_t i = 0; i < parts.size(); ++i) report_.parts[i].volume = volume_of(surveys[i], parts[i].bounds);
  }

  /// `diagonal` is the model's.
  void measure_pairs(const std::vector<Body>& parts, double diagonal) {
    const double near = std::min(kNear * diagonal, glm::length(bounds_.size()));
    const auto pairs = pairs_within(near, parts);
    if (pairs.empty()) return;
    std::vector<LineQuery> queries;
    queries.reserve(pairs.size());
    for (const auto& [a, b] : pairs) queries.push_back(query_of(parts[a], parts[b], near));
    const auto lines = std::min(6e5 / static_cast<double>(pairs.size()), 4e4) * effort_;
    const auto surveys = survey_of(queries, 1.5e6);
    const auto minima = minimize(sampler_, queries, surveys, lines, options_.stop);

    std::vector<LineQuery> overlaps;
    for (size_t i = 0; i < pairs.size(); ++i) {
      const double resolution = std::max(resolution_of(queries[i].extent), rounding_);
      const auto& least = minima[i];
      if (least.score < -resolution) {
        report_.clashes.push_back({pairs[i], {}, as_point(least.at)});
        const auto shared = intersection(parts[pairs[i][0]].bounds, parts[pairs[i][1]].bounds);
        overlaps.emplace_back(queries[i]).region = around_overlap(surveys[i], least, queries[i], shared);
      } else if (least.score < near) {
        const Estimate width{least.score > resolution ? least.score : 0,
                             least.last_gain + resolution + 1e-3 * least.score};
        report_.gaps.push_back({pairs[i], width, as_point(least.at)});
      }
    }
    const auto volumes = survey_of(overlaps, 1e6);
    for (size_t i = 0; i < volumes.size(); ++i) report_.clashes[i].amount = volume_of(volumes[i], overlaps[i].region);
  }

 private:
  static LineQuery query_of(gpu::uint goal, const Body& body) {
    return {goal, glm::uvec2(body.instance), body.bounds, body.bounds};
  }

  /// The region holds every gap that is narrower than `near`.
  static LineQuery query_of(const Body& a, const Body& b, double near) {
    auto extent = a.bounds;
    extent.add(b.bounds);
    const glm::dvec3 margin(0.55 * near);
    return {gpu::GOAL_CLEARANCE,
            {a.instance, b.instance},
            extent,
            intersection(a.bounds.grown(margin), b.bounds.grown(margin))};
  }

  /// Sweep and prune. Among many parts, "near" would pair most with most, so it is at most the smaller one's size.
  static std::vector<std::array<size_t, 2>> pairs_within(double near, const std::vector<Body>& parts) {
    Bounds all;
    std::vector<std::pair<Bounds, size_t>> boxes;
    for (const auto& part : parts) {
      all.add(part.bounds);
      boxes.emplace_back(part.bounds.grown(glm::dvec3(std::min(near, glm::length(part.bounds.size())) / 2)),
                         boxes.size());
    }
    const int axis = all.longest_axis();
    std::ranges::sort(boxes, {}, [&](const auto& box) { return box.first.low[axis]; });
    std::vector<std::array<size_t, 2>> pairs;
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

  /// An overlap that few lines met is small, and is measured from close by.
  static Bounds around_overlap(const Survey& surveyed, const Least& deepest, const LineQuery& query,
                               const Bounds& shared) {
    const auto minima = surveyed.minima(Survey::kReplicates);
    const auto overlaps = [&](const Least& least) { return least.score < -resolution_of(query.extent); };
    if (2 * std::ranges::count_if(minima, overlaps) > std::ssize(surveyed.replicates) || shared.empty())
      return shared.empty() ? query.region : shared;
    Bounds seen{deepest.at, deepest.at};
    for (const auto& least : minima) {
      if (overlaps(least)) seen.add(least.at);
    }
    const double spacing = glm::length(query.region.size()) / std::sqrt(surveyed.lines / Survey::kReplicates);
    return intersection(seen.grown(glm::dvec3(3 * spacing)), shared);
  }

  /// Rounding may misplace each surface.
  static Estimate volume_of(const Survey& surveyed, const Bounds& region) {
    auto volume = surveyed.volume();
    volume.error +=
        resolution_of(region) / 50 * surveyed.estimate([](const BundleResult& each) { return each.area; }).value;
    return volume;
  }

  /// The queries share `lines`.
  std::vector<Survey> survey_of(std::span<const LineQuery> queries, double lines) {
    return survey(sampler_, queries, effort_ * lines / static_cast<double>(std::max<size_t>(queries.size(), 1)),
                  options_.stop);
  }

  /// A trial tells how many rays a line takes. A survey that is not precise enough is made again, larger.
  Survey survey_within_budget(const LineQuery& query) {
    constexpr double kRays = 4e6;
    const auto trial = survey_of({&query, 1}, 2e4).front();
    const double rays = trial.estimate([](const BundleResult& each) { return each.rays; }).value * Survey::kReplicates;
    const double lines = kRays * trial.lines / rays;
    const auto first = survey_of({&query, 1}, lines).front();
    const auto volume = first.volume();
    const auto area = first.estimate([](const BundleResult& each) { return each.area; });
    const bool is_precise = volume.error < 8e-4 * volume.value && area.error < 4e-3 * area.value;
    return is_precise || effort_ < 1 ? first : survey_of({&query, 1}, 3 * lines).front();
  }

  void find_center_of_mass(const Survey& surveyed, const glm::dvec3& origin) {
    const double volume = report_.volume.value;
    if (!(volume > 0)) return void(report_.center_of_mass = as_point(bounds_.center()));
    for (int axis = 0; axis < 3; ++axis) {
      const double offset =
          surveyed.estimate([&](const BundleResult& each) { return each.moments[axis]; }).value / volume;
      // The error of a ratio, to first order.
      const auto residual =
          surveyed.estimate([&](const BundleResult& each) { return each.moments[axis] - offset * each.moments.w; });
      report_.center_of_mass.at(axis) = origin[axis] + offset;
      report_.center_of_mass_error =
          std::max(report_.center_of_mass_error, residual.error / volume + resolution_of(bounds_) / 10);
    }
  }

  LineSampler& sampler_;
  const CheckOptions& options_;
  double effort_, rounding_;
  CheckReport& report_;
  Bounds bounds_;
};

/// The instance of each solid that is not empty.
std::map<const Node::Shape*, Measurements::Body> bodies_in(const CompiledScene& compiled) {
  std::map<const Node::Shape*, Measurements::Body> bodies;
  for (std::uint32_t i = 0; i < compiled.extents.size(); ++i)
    bodies[compiled.extents[i].shape] = {i, compiled.extents[i].bounds};
  return bodies;
}

/// The innermost statement that made the surface there, in the file of the outermost.
SourceSpan source_at(const Node& tree, const CheckReport::Point& point, double resolution) {
  const auto path = primitive_at(tree, {}, {glm::make_vec3(point.data()), resolution, 0});
  const auto calls = path ? source_chain(tree, *path) : std::vector<SourceCall>();
  const auto own =
      std::ranges::find_if(calls, [&](const SourceCall& call) { return *call.span.file == *calls.back().span.file; });
  return own == calls.end() ? SourceSpan() : own->span;
}

/// Puts the parts that are bounded and not empty into the report, and returns them in that order.
std::vector<PlacedPart> select_parts(const std::vector<Part>& parts, const Scene& scene, const CompiledScene& compiled,
                                     CheckReport& report) {
  const auto bodies = bodies_in(compiled);
  std::vector<PlacedPart> selected;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto body = bodies.find(&scene.root.children[i]->shape);
    if (body == bodies.end()) continue;
    if (!body->second.bounds.finite()) {
      report.warnings.push_back(fmt::format("{} is unbounded, and is left out", parts[i].name));
      continue;
    }
    selected.push_back({scene.root.children[i], body->second.bounds.moved(compiled.origin)});
    report.parts.push_back({parts[i].name, parts[i].source});
  }
  if (selected.empty()) fail("there is no solid to check{}", report.warnings.empty() ? "" : ": " + report.warnings[0]);
  return selected;
}

/// Fills in each cluster's report, and drops the clusters that no line meets.
void measure_clusters(std::vector<Cluster>& clusters, const CompiledScene& compiled, LineSampler& sampler,
                      const CheckOptions& options, double effort) {
  const auto bodies = bodies_in(compiled);
  std::vector<std::pair<Cluster*, Measurements>> met;
  Bounds model;
  for (auto& cluster : clusters) {
    const double rounding = cluster.is_rounded ? resolution_of(cluster.bounds) : 0;
    Measurements measurements(sampler, options, effort / static_cast<double>(clusters.size()), rounding,
                              cluster.report);
    const auto whole = bodies.find(&cluster.whole->shape);
    if (whole == bodies.end() || !measurements.find_bounds(whole->second)) continue;
    cluster.report.parts.resize(cluster.solids.size());
    model.add(bounds_of(cluster.report).moved(cluster.origin));
    met.emplace_back(&cluster, measurements);
  }
  for (auto& [cluster, measurements] : met) {
    std::vector<Measurements::Body> parts;
    for (const auto& solid : cluster->solids) parts.push_back(bodies.at(&solid->shape));
    measurements.measure_whole(bodies.at(&cluster->whole->shape), model.low.z - cluster->origin.z);
    measurements.measure_parts(parts);
    measurements.measure_pairs(parts, glm::length(model.size()));
  }
  std::erase_if(clusters, [](const Cluster& cluster) { return cluster.report.parts.empty(); });
}

}  // namespace

gpu::PrintLimits print_limits(double wall, double overhang, const Bounds& bounds) {
  return {static_cast<float>(least_wall(wall, resolution_of(bounds))),
          static_cast<float>(std::sin(glm::radians(std::min(overhang + 0.05, 90.0))) + 1e-6),
          static_cast<float>(bounds.low.z + 5 * resolution_of(bounds))};
}

CheckReport Checker::check(const NodePtr& tree, bool is_model, const CheckOptions& options, double effort) {
  if (!(options.wall >= 0 && options.overhang >= 0 && options.overhang <= 90))
    fail("a wall's limit must not be negative, and an overhang's must be from 0 to 90 degrees");
  Stopwatch stopwatch;
  CheckReport report;
  const auto parts = parts_of(tree, is_model);
  Scene scene;
  for (const auto& part : parts) scene.root.children.push_back(solid_of(tree, part, report.warnings));
  const auto compiled_parts = compile_scene(scene, &compiled_, options.stop);
  auto clusters = form_clusters(select_parts(parts, scene, compiled_parts, report));

  // The clusters overlap about the origin, but a line meets only the instances that it asks for.
  scene = {.subject = Bounds::centered(glm::dvec3(1))};
  for (const auto& cluster : clusters) {
    std::ranges::copy(cluster.solids, std::back_inserter(scene.root.children));
    if (cluster.solids.size() > 1) scene.root.children.push_back(cluster.whole);
  }
  compiled_ = compile_scene(scene, &compiled_parts, options.stop);
  sampler_.set_scene(compiled_, options.stop);
  report.build_ms = stopwatch.lap();

  measure_clusters(clusters, compiled_, sampler_, options, effort);
  if (clusters.empty()) fail("there is no solid to check: the booleans leave nothing");
  merge_reports(clusters, report);
  if (const auto& thinnest = report.walls.thinnest)
    report.walls.source = source_at(*tree, report.walls.at, thinnest->error);
  report.check_ms = stopwatch.lap();
  return report;
}

CheckReport check(const Scene& scene, const CheckOptions& options) {
  return Checker(Device(options.device.choice), options.device)
      .check(scale_to_millimeters(scene.root.children.at(0), scene.millimeters_per_unit),
             scene.kind != Scene::Kind::composed, options);
}

}  // namespace kerf
