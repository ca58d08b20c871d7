#include "analysis/ray_sorter.hpp"

#include <algorithm>
#include <bit>
#include <glm/gtc/type_ptr.hpp>

#include "scene/bounds.hpp"
#include "util/timing.hpp"

namespace kerf {
namespace {

constexpr LocalSize kSortingGroup{128};
constexpr size_t kFewestSortedRays = 1 << 16;
constexpr size_t kSampledRays = 1024;
/// Rays are coherent if consecutive ones are so many times as close as those far apart in the list.
constexpr double kCoherence = 4;
constexpr gpu::uint kMaxAxisBits = 6;

}  // namespace

std::optional<gpu::RayGrid> sorting_grid(std::span<const Ray> rays) {
  if (rays.size() < kFewestSortedRays) return std::nullopt;
  // The step is odd, so that it does not keep to one column of a picture.
  const size_t step = (rays.size() / kSampledRays - 1) | 1;
  Bounds origins;
  for (size_t i = 0; i < kSampledRays; ++i) origins.add(glm::dvec3(glm::make_vec3(rays[i * step].origin.data())));
  // Small beside the origins' spread, and large enough to survive rounding where they have none.
  const double lead = 1e-3 * std::max({max_component(origins.size()), max_component(origins.reach()) / 8, 1e-9});
  const auto point_of = [&](size_t i) {
    return glm::dvec3(glm::make_vec3(rays[i].origin.data())) +
           lead * glm::dvec3(glm::make_vec3(rays[i].direction.data()));
  };

  Bounds points;
  std::vector<double> near;
  std::vector<double> far;
  for (size_t i = 0; i < kSampledRays; ++i) {
    const auto point = point_of(i * step);
    points.add(point);
    near.push_back(glm::distance(point, point_of(i * step + 1)));
    far.push_back(glm::distance(point, point_of((i * step + rays.size() / 3) % rays.size())));
  }
  if (kCoherence * median(near) <= median(far) || median(far) == 0) return std::nullopt;
  // There are several rays for each bucket.
  const auto bits = std::min<gpu::uint>((std::bit_width(rays.size()) - 5) / 3, kMaxAxisBits);
  return gpu::RayGrid{
      .low = {points.low, 1 / max_component(points.size())}, .lead = static_cast<float>(lead), .bits = bits};
}

RaySorter::RaySorter(const Device& device, const BuildConfig& build)
    : program_({device, without_traversal(build), "sort_rays.cl"}) {}

Events RaySorter::sort(const Buffer<Ray>& rays, size_t count, const gpu::RayGrid& grid, const Buffer<gpu::uint>& order,
                       Queue& queue, const Event& after) {
  const auto ray_count = static_cast<cl_uint>(count);
  const cl_uint bucket_count = 8U << 3 * grid.bits;
  buckets_.reserve(queue.device(), bucket_count + 1);
  slots_.reserve(queue.device(), count);
  Events commands;
  const auto run = [&](const char* name, size_t items, const auto&... arguments) {
    auto kernel = program_.kernel(name);
    commands.push_back(queue.run(kernel.with(arguments...), {items}, kernel.fitted(kSortingGroup),
                                 {commands.empty() ? after : commands.back()}));
  };
  run("clear_buckets", bucket_count + 1, buckets_, bucket_count + 1);
  run("count_rays", ray_count, rays, ray_count, grid, buckets_, slots_);
  run("allocate_buckets", bucket_count / gpu::BUCKETS_PER_RUN, buckets_, bucket_count);
  run("place_rays", ray_count, slots_, ray_count, buckets_, order);
  return commands;
}

}  // namespace kerf
