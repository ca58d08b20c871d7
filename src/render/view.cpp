#include "render/view.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "base/fail.hpp"
#include "base/spelling.hpp"

namespace kerf {

View view_of(const Scene& stage, const RenderOptions& options) {
  View view{stage.camera.value(), options.size, options.mode,     options.bounces,
            options.seed,         options.time, stage.environment};
  if (options.viewpoint) {
    view.camera.eye = glm::make_vec3(options.viewpoint->eye.data());
    view.camera.target = glm::make_vec3(options.viewpoint->target.data());
  }
  if (!options.environment.empty()) {
    std::vector<std::string> names(stage.environments.size());
    std::ranges::transform(stage.environments, names.begin(), &Environment::name);
    view.environment = std::ranges::find(names, options.environment) - names.begin();
    if (view.environment == names.size()) throw Error(unknown_name("environment", options.environment, names));
  }
  validate(view);
  return view;
}

void validate(const View& view) {
  const auto [width, height] = view.size;
  if (std::min(width, height) < 1 || std::max(width, height) > View::kLongestSide) {
    fail("size {}x{}: each side must be from 1 to {}", width, height, View::kLongestSide);
  }
  if (view.bounces.value_or(0) < 0) fail("bounces must not be negative");
  if (!(std::abs(view.time) <= kHorizon)) fail("time {}: expected a finite number of seconds", view.time);
  const double distance = glm::distance(view.camera.eye, view.camera.target);
  if (!(distance > 0 && distance < kHorizon)) fail("the camera's eye and target must be two different, finite points");
}

gpu::Pass pass_of(const View& view, int sample, size_t light_count) {
  const auto axes = axes_of(view.camera);
  const double pixel = 2 * half_height(view.camera) / view.size.height;
  const auto right = axes.right * pixel;
  const auto down = -axes.up * pixel;
  return {.eye = {view.camera.eye, 0},
          .corner = {axes.forward - right * (view.size.width / 2.0) - down * (view.size.height / 2.0), 0},
          .right = {right, 0},
          .down = {down, 0},
          .width = static_cast<gpu::uint>(view.size.width),
          .height = static_cast<gpu::uint>(view.size.height),
          .sample = static_cast<gpu::uint>(sample),
          .seed = view.seed,
          .bounces = view.bounces ? static_cast<gpu::uint>(*view.bounces) : NO_INDEX,
          .light_count = static_cast<gpu::uint>(light_count),
          .environment = static_cast<gpu::uint>(view.environment)};
}

}  // namespace kerf
