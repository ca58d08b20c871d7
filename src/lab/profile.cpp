#include "lab/profile.hpp"

#include <fmt/ranges.h>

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

double work_of(const gpu::TraversalSample& sample) {
  return 1.0 * sample.work[gpu::STAGE_NODE] + sample.work[gpu::STAGE_TRIANGLE] + sample.work[gpu::STAGE_SURFACE];
}

/// A warp runs for at least as long as its costliest pixel.
double lane_bound(const Samples& samples, Size size, int stage) {
  double work = 0;
  double slots = 0;
  for (int top = 0; top < size.height; top += kWarp.y) {
    for (int left = 0; left < size.width; left += kWarp.x) {
      double most = 0;
      for (int y = top; y < std::min(top + kWarp.y, size.height); ++y) {
        for (int x = left; x < std::min(left + kWarp.x, size.width); ++x) {
          const double each = samples[size_t{1} * y * size.width + x].work[stage];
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
    const bool is_ground = compiled.ground_height && compiled.floor.instance == at.instance;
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

Samples count_work(Renderer& renderer, const View& view, const Progress& progress) {
  render_picture(renderer, view, 1, {}, progress);
  return renderer.read_traversal_samples();
}

/// Lanes are busy as measured, or zero.
TraversalWork total_work(const Samples& samples) {
  TraversalWork work;
  for (int stage = 0; stage < gpu::STAGE_COUNT; ++stage) {
    double turns = 0;
    auto& [count, busy_lanes] = work.at(stage);
    for (const auto& sample : samples) {
      count += sample.work[stage];
      turns += sample.warp_turns[stage];
    }
    busy_lanes = turns > 0 ? count / (turns * kWarp.x * kWarp.y) : 0;
  }
  return work;
}

}  // namespace

SceneProfile profile_scene(Renderer& renderer, const Workload& workload, const Progress& progress) {
  auto heat_map = workload.view;
  heat_map.heat = Heat::steps;
  const auto samples = count_work(renderer, heat_map, progress);
  SceneProfile profile{total_work(samples)};
  profile.are_lanes_measured = std::ranges::any_of(profile.work, &StageWork::busy_lanes);
  if (!profile.are_lanes_measured) {
    for (int stage = 0; stage < gpu::STAGE_COUNT; ++stage)
      profile.work.at(stage).busy_lanes = lane_bound(samples, heat_map.size, stage);
  } else if (auto view = workload.view; renderer.traces_waves(view)) {
    // A heat map is always the megakernel's.
    view.counts_lanes = true;
    profile.work = total_work(count_work(renderer, view, progress));
  }
  if (std::ranges::any_of(samples, work_of)) find_hot_spots(samples, workload, profile, progress);
  return profile;
}

std::string describe_lanes(const SceneProfile& profile) {
  std::vector<std::string> shares;
  for (size_t stage = 0; stage < profile.work.size(); ++stage) {
    if (const auto& [count, busy_lanes] = profile.work.at(stage); count > 0)
      shares.push_back(fmt::format("{:.0f}% in {}", 100 * busy_lanes, kStageNames.at(stage)));
  }
  if (shares.empty()) return "No ray meets anything.";
  return fmt::format(
      "{}: {}.", profile.are_lanes_measured ? "Lanes busy" : "Of a GPU's lanes, the megakernel would keep busy at most",
      fmt::join(shares, ", "));
}

}  // namespace kerf::lab
