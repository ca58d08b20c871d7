#include "render/denoiser.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kerf {
namespace {

constexpr int kLevels = 5;
constexpr float kFadeStart = 256;
constexpr float kFadeEnd = 4096;

}  // namespace

Denoiser::Denoiser(Device device, Program program)
    : device_(std::move(device)),
      program_(std::move(program)),
      describe_pixels_(program_.kernel("describe_pixels")),
      recall_history_(program_.kernel("recall_history")),
      blend_history_(program_.kernel("blend_history")),
      estimate_variance_(program_.kernel("estimate_variance")),
      smooth_light_(program_.kernel("smooth_light")),
      restore_color_(program_.kernel("restore_color")),
      limit_bias_(program_.kernel("limit_bias")),
      smooth_edges_(program_.kernel("smooth_edges")) {}

float Denoiser::strength_at(int samples) {
  return std::clamp(std::log(kFadeEnd / static_cast<float>(samples)) / std::log(kFadeEnd / kFadeStart), 0.0F, 1.0F);
}

// In a small picture most variance comes from edges within pixels, which stratified samples resolve much sooner.
float Denoiser::noise_share(int samples, int width) {
  return std::pow(static_cast<float>(samples), -std::min(0.3F, 10 / static_cast<float>(width)));
}

void Denoiser::begin_view(bool reprojects) {
  is_new_view_ = true;
  if (!reprojects) last_params_ = {};
}

void Denoiser::reserve(size_t pixels) {
  if (pixels <= history_.size()) return;
  last_params_ = {};
  for (auto* buffer : {&gbuffer_, &previous_gbuffer_, &reprojected_, &illumination_.front(), &illumination_.back()})
    *buffer = {device_, pixels};
  for (auto* buffer : {&counts_, &reprojected_counts_}) *buffer = {device_, pixels};
  history_ = {device_, pixels};
}

void Denoiser::clear(Queue& queue) const {
  for (const auto* buffer : {&gbuffer_, &previous_gbuffer_, &history_, &illumination_.front(), &illumination_.back()})
    queue.clear(*buffer);
}

Events Denoiser::run(const gpu::DenoiseParams& params, const Film& film, const DeviceScene& scene, Queue& queue,
                     const Tuning& tuning, const Events& after) {
  reserve(film.guides.size());
  Events launches;
  const auto then = [&](const Kernel& kernel) {
    launches.push_back(queue.run(kernel, {params.width, params.height}, tuning.local_size_for(kernel),
                                 launches.empty() ? after : Events{launches.back()}));
  };

  if (is_new_view_) std::swap(gbuffer_, previous_gbuffer_);
  then(describe_pixels_.with(params, film.sums, film.guides, gbuffer_, illumination_[0]));
  if (std::exchange(is_new_view_, false)) {
    then(recall_history_.with(params, last_params_, scene.motion(), film.guides, gbuffer_, illumination_[0],
                              previous_gbuffer_, history_, counts_, reprojected_, reprojected_counts_));
  }
  last_params_ = params;
  then(blend_history_.with(params, illumination_[0], reprojected_, reprojected_counts_, history_, counts_));
  then(estimate_variance_.with(params, gbuffer_, history_, counts_, illumination_[0]));
  for (int level = 0; level < kLevels; ++level) {
    then(smooth_light_.with(params, 1 << level, gbuffer_, illumination_[0], illumination_[1]));
    std::swap(illumination_[0], illumination_[1]);
  }
  then(restore_color_.with(params, film.sums, film.guides, illumination_[0], illumination_[1]));
  then(limit_bias_.with(params, film.sums, illumination_[1], illumination_[0]));
  then(smooth_edges_.with(params, illumination_[0], illumination_[1]));
  std::swap(illumination_[0], illumination_[1]);
  return launches;
}

}  // namespace kerf
