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

Denoiser::Denoiser(const Device& device, const Build& build)
    : device_(device),
      program_(device, without_traversal(build), "denoise.cl"),
      describe_pixels_(program_.kernel("describe_pixels")),
      recall_history_(program_.kernel("recall_history")),
      blend_history_(program_.kernel("blend_history")),
      estimate_variance_(program_.kernel("estimate_variance")),
      smooth_light_(program_.kernel("smooth_light")),
      restore_color_(program_.kernel("restore_color")) {}

float Denoiser::strength_at(int samples) {
  return std::clamp(std::log(kFadeEnd / static_cast<float>(samples)) / std::log(kFadeEnd / kFadeStart), 0.0F, 1.0F);
}

void Denoiser::begin_view(bool recalls) {
  is_new_view_ = true;
  if (!recalls) last_shot_ = {};
}

void Denoiser::make_room(size_t pixels) {
  if (pixels <= history_.size()) return;
  last_shot_ = {};
  for (auto* buffer : {&patches_, &earlier_patches_, &recalled_, &lights_.front(), &lights_.back()})
    *buffer = {device_, pixels};
  for (auto* buffer : {&counts_, &recalled_counts_}) *buffer = {device_, pixels};
  history_ = {device_, pixels};
}

void Denoiser::wipe(Queue& queue) const {
  for (const auto* buffer : {&patches_, &earlier_patches_, &history_, &lights_.front(), &lights_.back()})
    queue.wipe(*buffer);
}

Events Denoiser::run(const gpu::Shot& shot, const Film& film, const DeviceScene& scene, Queue& queue,
                     const Tuning& tuning, const Events& after) {
  make_room(film.guides.size());
  Events launches;
  const auto then = [&](const Kernel& kernel) {
    launches.push_back(queue.run(kernel, {shot.width, shot.height}, tuning.local_size_for(kernel),
                                 launches.empty() ? after : Events{launches.back()}));
  };

  if (is_new_view_) std::swap(patches_, earlier_patches_);
  then(describe_pixels_.with(shot, film.sums, film.guides, patches_, lights_[0]));
  if (std::exchange(is_new_view_, false)) {
    then(recall_history_.with(shot, last_shot_, scene.motion(), film.guides, patches_, lights_[0], earlier_patches_,
                              history_, counts_, recalled_, recalled_counts_));
  }
  last_shot_ = shot;
  then(blend_history_.with(shot, lights_[0], recalled_, recalled_counts_, history_, counts_));
  then(estimate_variance_.with(shot, patches_, history_, counts_, lights_[0]));
  for (int level = 0; level < kLevels; ++level) {
    then(smooth_light_.with(shot, 1 << level, patches_, lights_[0], lights_[1]));
    std::swap(lights_[0], lights_[1]);
  }
  then(restore_color_.with(shot, film.sums, film.guides, lights_[0]));
  return launches;
}

}  // namespace kerf
