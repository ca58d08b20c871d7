#include "kerf/photons.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "device/cost_estimate.hpp"
#include "device/work_size.hpp"
#include "render/picker.hpp"

namespace kerf {
namespace {

constexpr LocalSize kPhotonGroup{64};
/// Enough to fill the device, and few enough that each traces many photons.
constexpr WorkSize kPhotonItems{.per_cpu_thread = 256, .per_gpu_lane = 8};
/// Fixed-point units of track length along a voxel's longest side.
constexpr double kUnitsPerVoxel = 1 << 22;
/// Beyond so many surfaces, a traversal is faster than testing each.
constexpr size_t kMaxListedSurfaces = 12;

void validate(const PhotonOptions& options) {
  if (options.count < 1) fail("expected at least one photon, not {}", options.count);
  if (!(std::abs(options.time) <= kSceneExtent)) fail("time {}: expected a finite number of seconds", options.time);
  if (!(glm::length(glm::make_vec3(options.from.data())) < kSceneExtent)) fail("the beam must start at a finite point");
  if (!std::isnormal(glm::length(glm::make_vec3(options.along.data())))) fail("the beam's direction must not be zero");
}

CompiledScene compile_monochrome(Scene scene) {
  scene.environments.clear();
  for (auto& material : scene.materials) {
    for (auto* color : {&material.color, &material.sheen, &material.specular_color, &material.medium.absorption,
                        &material.medium.scattering})
      *color = glm::vec3(color->r);
    material.emission = glm::vec3(0);
  }
  return compile_scene(scene);
}

Fluence empty_fluence(const Scene& scene, const FluenceOptions& options) {
  if (options.voxels < 1 || options.voxels > FluenceOptions::kMostVoxels) {
    fail("a grid of {} voxels a side: expected 1 to {}", options.voxels, FluenceOptions::kMostVoxels);
  }
  const auto box = options.box ? Bounds{glm::make_vec3(options.box->data()), glm::make_vec3(options.box->data() + 3)}
                               : finite_bounds(scene.root);
  if (!box.finite() || max_component(-box.size()) >= 0) {
    fail("the fluence needs a box with volume: {}",
         options.box ? "give its low corner, then its high one" : "the scene has no bounded solid, so give one");
  }
  Fluence fluence;
  for (int axis = 0; axis < 3; ++axis) {
    const double side = box.size()[axis];
    fluence.counts.at(axis) =
        std::max(1, static_cast<int>(std::lround(options.voxels * side / max_component(box.size()))));
    fluence.low.at(axis) = box.low[axis];
    fluence.voxel.at(axis) = side / fluence.counts.at(axis);
  }
  fluence.values.resize(size_t{1} * fluence.counts[0] * fluence.counts[1] * fluence.counts[2]);
  return fluence;
}

gpu::VoxelGrid grid_of(const Fluence& fluence, const glm::dvec3& origin) {
  if (fluence.values.empty()) return {};
  const auto voxel = glm::make_vec3(fluence.voxel.data());
  return {.low = {glm::make_vec3(fluence.low.data()) - origin, kUnitsPerVoxel / max_component(voxel)},
          .voxel = {voxel, 0},
          .counts = {glm::make_vec3(fluence.counts.data()), 0}};
}

/// All instances, if the scene has no triangles and few surfaces; else none.
size_t listed_instances(const CompiledScene& compiled) {
  size_t surfaces = 0;
  for (const auto& instance : compiled.instance_shading) surfaces += instance.surface_count;
  const bool is_clipped = std::ranges::any_of(compiled.instances, &gpu::Instance::is_clipped);
  return compiled.triangles.empty() && !is_clipped && surfaces <= kMaxListedSurfaces ? compiled.instances.size() : 0;
}

std::string defines_for(const CompiledScene& compiled, bool has_grid) {
  return fmt::format("{}-DWRITE_FLUENCE={:d} -DLISTED_INSTANCES={}", build_options(features_of(compiled)), has_grid,
                     listed_instances(compiled));
}

void set_shares(const gpu::PhotonTally& total, int count, PhotonResult& result) {
  const auto share = [&](std::uint64_t sum) { return static_cast<double>(sum) / TALLY_UNITS / count; };
  result.escaped_back = share(total.back);
  result.escaped_forward = share(total.forward);
  result.unfinished = share(total.unfinished);

  // A rough surface keeps a photon's weight only on average.
  const double escaped = std::max(result.escaped_back + result.escaped_forward, 1.0);
  result.escaped_back /= escaped;
  result.escaped_forward /= escaped;
  result.absorbed = std::max(1 - result.escaped_back - result.escaped_forward, 0.0);
}

}  // namespace

PhotonResult trace_photons(const Scene& scene, const PhotonOptions& options) {
  validate(options);
  PhotonResult result{.fluence = options.fluence ? empty_fluence(scene, *options.fluence) : Fluence{}};
  std::vector<std::uint64_t> tracks(result.fluence.values.size());

  const Device device(options.device.choice);
  const auto compiled = compile_monochrome(scene);
  const auto grid = grid_of(result.fluence, compiled.origin);
  const DeviceScene device_scene(device, compiled);
  const Program program({device, with_overrides(default_build(device.info()), device.info(), options.device),
                         "photons.cl", defines_for(compiled, !tracks.empty())});
  auto transform_primitives = program.kernel("transform_primitives");
  auto follow_photons = program.kernel("follow_photons");
  std::vector<gpu::PhotonTally> tallies(kPhotonItems.on(device.info()));
  const Buffer<gpu::PhotonTally> device_tallies(device, tallies.size());
  const Buffer<gpu::uint> started(device, std::vector<gpu::uint>{0});
  const Buffer<std::uint64_t> voxels(device, tracks);

  Queue queue(device, options.device.queue_order);
  Event last = device_scene.move_to(options.time, transform_primitives, queue, {});
  const auto from = glm::make_vec3(options.from.data());
  const auto along = glm::normalize(glm::make_vec3(options.along.data()));
  ProgramStore programs;
  gpu::Beam beam{{from - compiled.origin, 0},
                 {along, 0},
                 Picker{programs, device_scene.features(), device_scene, queue, last}.volumes_at(from, along),
                 0,
                 0,
                 options.seed};

  double milliseconds = 0;
  CostEstimate cost;
  gpu::PhotonTally total{};
  for (size_t batch = 8 * tallies.size(); beam.end < static_cast<gpu::uint>(options.count); beam.first = beam.end) {
    beam.end = std::min<size_t>(options.count, beam.first + batch);
    follow_photons.with(device_scene.arguments(), beam, grid, voxels, started, device_tallies, next_index(tallies));
    last = queue.run(follow_photons, {tallies.size()},
                     options.device.local_size.value_or(follow_photons.fitted(kPhotonGroup)), {last});
    queue.read(device_tallies, std::span(tallies), {last}).wait();
    for (const auto& [back, forward, unfinished] : tallies)
      total = {total.back + back, total.forward + forward, total.unfinished + unfinished};
    milliseconds += last.milliseconds();
    cost.record(static_cast<double>(batch), last.milliseconds());
    // Paths vary in length, so a short launch says little about one that is many times as long.
    batch = std::max(cost.count_within(kLaunchMilliseconds, batch, 4 * batch), tallies.size());
    if (options.on_progress) options.on_progress(static_cast<int>(beam.end), options.count);
  }
  set_shares(total, options.count, result);
  result.photons_per_ms = options.count / std::max(milliseconds, 1e-6);

  queue.read(voxels, std::span(tracks), {last}).wait();
  const double units = double{grid.low.w} * grid.voxel.x * grid.voxel.y * grid.voxel.z * options.count;
  std::ranges::transform(tracks, result.fluence.values.begin(),
                         [&](std::uint64_t sum) { return static_cast<float>(static_cast<double>(sum) / units); });
  return result;
}

}  // namespace kerf
