#include "render/picker.hpp"

#include <algorithm>

namespace kerf {
namespace {

constexpr LocalSize kGroup{32};

}  // namespace

glm::uvec4 Picker::volumes_at(const glm::dvec3& point, const glm::dvec3& direction, const DeviceScene& scene,
                              Queue& queue, const Event& after) {
  std::vector<std::uint32_t> candidates;
  for (const auto& [instance, bounds] : scene.translucent()) {
    if (!intersection(bounds.moved(scene.origin()), {point, point}).empty()) candidates.push_back(instance);
  }
  if (candidates.empty()) return glm::uvec4(0);

  if (const auto features = geometry_features(scene.features()); !locate_ || features != features_) {
    locate_ = Program(device_, default_build(device_.info()), "locate.cl", build_options(features)).kernel("locate");
    features_ = features;
  }
  const Buffer<std::uint32_t> candidate_buffer(device_, candidates);
  const Buffer<std::uint32_t> entry_buffer(device_, candidates.size());
  locate_->with(scene.arguments(), glm::vec4(point - scene.origin(), 0), glm::vec4(direction, 0), candidate_buffer,
                next_index(candidates), entry_buffer);
  std::vector<std::uint32_t> entries(candidates.size());
  queue
      .read(entry_buffer, std::span(entries), {queue.run(*locate_, {entries.size()}, locate_->fitted(kGroup), {after})})
      .wait();

  std::ranges::sort(entries, std::greater());
  entries.resize(4);
  return {entries[0], entries[1], entries[2], entries[3]};
}

float Picker::distance_along(const glm::dvec3& origin, const glm::dvec3& direction, double eye_height,
                             Features features, const DeviceScene& scene, Queue& queue, const Event& after) {
  if (features = picking_features(features); !cast_ || features != cast_features_) {
    cast_ = Program(device_, default_build(device_.info()), "cast.cl", build_options(features)).kernel("cast");
    cast_features_ = features;
  }
  const Buffer<glm::vec4> ray(device_, std::vector<glm::vec4>{{origin - scene.origin(), 0}, {direction, INFINITY}});
  const Buffer<float> answer(device_, 1);
  const Buffer<cl_uint> no_order(device_, 0);
  float distance = 0;
  cast_->with(scene.geometry(eye_height), ray, cl_uint{1}, no_order, cl_uint{0}, answer);
  queue.read(answer, std::span(&distance, 1), {queue.run(*cast_, {1}, cast_->fitted(kGroup), {after})}).wait();
  queue.forget_launches();
  return distance;
}

}  // namespace kerf
