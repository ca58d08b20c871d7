#include "lab/profile.hpp"

#include <fmt/core.h>

#include <random>

#include "analysis/picking.hpp"
#include "analysis/scene_objects.hpp"
#include "util/timing.hpp"

namespace kerf::lab {
namespace {

/// A search of an object's tree finds each sample's line, so lines are found for fewer samples than objects are.
constexpr size_t kObjectSamples = 20000;
constexpr size_t kLineSamples = 2000;
constexpr size_t kFewestLineSamples = 100;
constexpr double kLineSearchMs = 1000;
constexpr glm::ivec2 kWarp{8, 4};

using Samples = std::vector<gpu::TraversalSample>;

double work_of(const gpu::TraversalSample& sample) { return 1.0 * sample.steps + sample.triangles + sample.surfaces; }

/// A warp runs for at least as long as its costliest pixel.
double lane_bound(const Samples& samples, Size size) {
  double work = 0;
  double slots = 0;
  for (int top = 0; top < size.height; top += kWarp.y) {
    for (int left = 0; left < size.width; left += kWarp.x) {
      double most = 0;
      for (int y = top; y < std::min(top + kWarp.y, size.height); ++y) {
        for (int x = left; x < std::min(left + kWarp.x, size.width); ++x) {
          const double each = work_of(samples[size_t{1} * y * size.width + x]);
          work += each;
          most = std::max(most, each);
        }
      }
      slots += most * kWarp.x * kWarp.y;
    }
  }
  return slots > 0 ? work / slots : 1;
}

/// A place in an instance's BLAS. For the top-level BVH there is no instance.
struct Location {
  std::uint32_t instance = NO_INDEX;
  Bounds box;  ///< Of a cell, or a point of a triangle.
};

/// A node stands for a random leaf below it.
Location locate(const gpu::TraversalSample& sample, const CompiledScene& compiled, std::mt19937& random) {
  auto ref = sample.ref;
  while (ref < REF_TRIANGLES) ref = compiled.nodes[ref].children[static_cast<int>(random() % 2)];
  if (ref >= REF_INSTANCE) return {};
  const auto index = ref & gpu::REF_INDEX_MASK;
  if (ref >= REF_CELL) return {sample.instance, {compiled.cells[index].low, compiled.cells[index].high}};
  const auto& corners = compiled.triangles[index].corners;
  const glm::dvec3 center = (glm::dvec4(corners[0]) + glm::dvec4(corners[1]) + glm::dvec4(corners[2])) / 3.0;
  const auto& merged = compiled.members[sample.instance];
  if (merged.member_count == 0) return {sample.instance, {center, center}};
  const auto first = compiled.members.begin() + merged.first_member;
  const auto next =
      std::ranges::upper_bound(first, first + merged.member_count, index, {}, &gpu::InstanceMembers::first_triangle);
  return {static_cast<std::uint32_t>(next - 1 - compiled.members.begin()), {center, center}};
}

HotSpot spot_of(const SourceCall& call) { return {call.name, call.span}; }

HotSpot line_at(const Location& at, const SceneObject& object, const InstanceExtent& extent) {
  const Node& node = *object.node;
  if (node.children.empty()) return spot_of(object.label);
  const auto box = transformed(at.box, world_transform(glm::dmat4(1), node, 0) * extent.build_frame);
  const PickPoint point{box.center(), glm::length(box.size()) / 2 + 1e-5 * max_component(box.reach())};
  const auto path = box.finite() ? primitive_at(node, {}, point) : std::nullopt;
  const auto calls = path ? source_chain(node, *path) : std::vector<SourceCall>();
  return spot_of(calls.empty() ? object.label : calls.front());
}

/// Counts samples by label, and turns the counts into shares.
class SpotCounter {
 public:
  void add(const HotSpot& label, bool is_step) {
    auto& spot = spots_.try_emplace({to_string(label.source), label.name}, label).first->second;
    ++(is_step ? spot.steps : spot.tests);
    ++(is_step ? steps_ : tests_);
  }

  [[nodiscard]] std::vector<HotSpot> costliest_first() const {
    std::vector<HotSpot> all;
    for (const auto& [key, spot] : spots_) all.push_back(spot);
    std::ranges::stable_sort(all, std::greater(), [](const HotSpot& spot) { return spot.steps + spot.tests; });
    for (auto& spot : all) {
      spot.steps /= std::max(steps_, 1.0);
      spot.tests /= std::max(tests_, 1.0);
    }
    return all;
  }

 private:
  std::map<std::pair<std::string, std::string>, HotSpot> spots_;
  double steps_ = 0, tests_ = 0;
};

/// Pixels are drawn in proportion to their work, so every step and test of the frame is as likely as any other.
void find_hot_spots(const Samples& samples, const Workload& workload, SceneProfile& profile, const Progress& progress) {
  std::vector<double> weights(samples.size());
  std::ranges::transform(samples, weights.begin(), work_of);
  std::discrete_distribution<size_t> pixel(weights.begin(), weights.end());
  std::mt19937 random(1);
  const auto& compiled = *workload.compiled;
  const auto scene_objects = list_objects(*workload.scene, compiled);
  SpotCounter objects;
  SpotCounter lines;
  const Stopwatch stopwatch;
  for (size_t i = 0; i < kObjectSamples; ++i) {
    throw_if_stopped(progress.stop);
    const auto& sample = samples[pixel(random)];
    const auto at = locate(sample, compiled, random);
    const auto* extent = at.instance != NO_INDEX ? &compiled.extents.at(at.instance) : nullptr;
    const auto* object = extent != nullptr ? &scene_objects[at.instance] : nullptr;
    const bool is_ground = compiled.ground && compiled.ground->instance == at.instance;
    const auto label = object == nullptr ? HotSpot{"top-level BVH"}
                       : is_ground       ? HotSpot{"ground"}
                                         : spot_of(object->label);
    objects.add(label, sample.is_step != 0);
    if (i < kFewestLineSamples || (i < kLineSamples && stopwatch.milliseconds() < kLineSearchMs))
      lines.add(object != nullptr ? line_at(at, *object, *extent) : label, sample.is_step != 0);
  }
  profile.objects = objects.costliest_first();
  profile.lines = lines.costliest_first();
  std::erase_if(profile.lines, [](const HotSpot& spot) { return !spot.source.file; });
}

}  // namespace

SceneProfile profile_scene(Renderer& renderer, const Workload& workload, const Progress& progress) {
  auto view = workload.view;
  view.heat = Heat::steps;
  render_picture(renderer, view, 1, {}, progress);
  const auto samples = renderer.read_traversal_samples();
  SceneProfile profile;
  double warp_steps = 0;
  for (const auto& sample : samples) {
    profile.work.node_steps += sample.steps;
    profile.work.triangle_tests += sample.triangles;
    profile.work.surface_tests += sample.surfaces;
    warp_steps += sample.warp_steps;
  }
  profile.are_lanes_measured = warp_steps > 0;
  profile.busy_lanes = warp_steps > 0 ? profile.work.node_steps / warp_steps : lane_bound(samples, view.size);
  if (std::ranges::any_of(samples, work_of)) find_hot_spots(samples, workload, profile, progress);
  return profile;
}

std::string describe_lanes(const SceneProfile& profile) {
  return profile.are_lanes_measured
             ? fmt::format("{:.0f}% of the lanes are busy in a BVH step.", 100 * profile.busy_lanes)
             : fmt::format("At most {:.0f}% of a GPU's lanes would be busy.", 100 * profile.busy_lanes);
}

}  // namespace kerf::lab
