#include "render/picker.hpp"

#include <algorithm>

#include "render/programs.hpp"

namespace kerf {
namespace {

constexpr LocalSize kGroup{32};

}  // namespace

glm::uvec4 Picker::volumes_at(const glm::dvec3& point, const glm::dvec3& direction) {
  std::vector<std::uint32_t> candidates;
  for (const auto& [instance, bounds] : scene.translucent()) {
    if (!intersection(bounds.moved(scene.origin()), {point, point}).empty()) candidates.push_back(instance);
  }
  if (candidates.empty()) return glm::uvec4(0);

  const auto& device = queue.device();
  auto locate = programs.get(locating_program(device, features)).kernel("locate");
  const Buffer<std::uint32_t> candidate_buffer(device, candidates);
  const Buffer<std::uint32_t> entry_buffer(device, candidates.size());
  locate.with(scene.arguments(), glm::vec4(point - scene.origin(), 0), glm::vec4(direction, 0), candidate_buffer,
              next_index(candidates), entry_buffer);
  std::vector<std::uint32_t> entries(candidates.size());
  queue.read(entry_buffer, std::span(entries), {queue.run(locate, {entries.size()}, locate.fitted(kGroup), {after})})
      .wait();

  std::ranges::sort(entries, std::greater());
  entries.resize(4);
  return {entries[0], entries[1], entries[2], entries[3]};
}

float Picker::distance_along(const glm::dvec3& origin, const glm::dvec3& direction, double eye_height) {
  const auto& device = queue.device();
  auto cast = programs.get(picking_program(device, features)).kernel("cast");
  const Buffer<glm::vec4> ray(device, std::vector<glm::vec4>{{origin - scene.origin(), 0}, {direction, INFINITY}});
  const Buffer<float> answer(device, 1);
  const Buffer<cl_uint> no_order(device, 0);
  float distance = 0;
  cast.with(scene.geometry(eye_height), ray, cl_uint{1}, no_order, cl_uint{0}, answer);
  queue.read(answer, std::span(&distance, 1), {queue.run(cast, {1}, cast.fitted(kGroup), {after})}).wait();
  queue.forget_launches();
  return distance;
}

}  // namespace kerf
