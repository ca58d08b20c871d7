#include "render/post_processor.hpp"

#include "render/look.hpp"
#include "util/colormap.hpp"

namespace kerf {
namespace {

std::vector<glm::u8vec4> heat_ramp() {
  std::vector<glm::u8vec4> ramp(gpu::HEAT_COLORS);
  for (int i = 0; i < gpu::HEAT_COLORS; ++i) ramp[i] = {colormap(static_cast<float>(i) / (gpu::HEAT_COLORS - 1)), 255};
  return ramp;
}

}  // namespace

PostProcessor::PostProcessor(Device device, Program program)
    : device_(std::move(device)),
      program_(std::move(program)),
      meter_frame_(program_.kernel("meter_frame")),
      blur_rows_(program_.kernel("blur_rows")),
      post_process_(program_.kernel("post_process")),
      show_heat_(program_.kernel("show_heat")),
      exposure_(device_, 1),
      ramp_(device_, heat_ramp()) {}

Events PostProcessor::run(const Inputs& inputs, const View& view, const Look& look, Queue& queue, const Tuning& tuning,
                          const Events& after) {
  validate(look);
  const auto& [sums, film, overlay, samples, is_studio] = inputs;
  auto own = look;
  // The studio's lights are set for an exposure of 1. Metering would turn its backdrop gray.
  own.auto_exposure &= !is_studio;
  // Light would spread to where nothing shows.
  if (view.has_alpha()) own.mask = Mask::none;
  auto params = post_params(own, view.size, samples);
  params.keeps_colors = is_studio ? 1 : 0;
  params.has_overlay = overlay != nullptr ? 1 : 0;
  params.has_alpha = view.has_alpha() ? 1 : 0;
  const Grid grid{params.width, params.height};
  const auto launch = [&](const Kernel& kernel, const Events& before) {
    return queue.run(kernel, grid, tuning.local_size_for(kernel), before);
  };
  if (const size_t count = grid.width * grid.height; count > pixels_.size()) {
    blurred_rows_ = {device_, count};
    pixels_ = {device_, count};
  }
  if (view.heat != Heat::none) {
    const auto counted = view.heat == Heat::steps ? glm::vec4(1, 0, 0, 0) : glm::vec4(0, 1, 1, 0);
    return {launch(show_heat_.with(sums, params, counted, ramp_, pixels_), after)};
  }

  if (const auto weights = blur_weights(params.radius); weights.size() != blur_weights_.size()) {
    blur_weights_ = {device_, weights};
  }
  Events launches{queue.run_one_group(meter_frame_.with(sums, params, exposure_), after)};
  if (params.radius > 0) launches.push_back(launch(blur_rows_.with(sums, params, blur_weights_, blurred_rows_), after));
  launches.push_back(launch(post_process_.with(sums, blurred_rows_, params, blur_weights_, exposure_, film,
                                               overlay != nullptr ? *overlay : ramp_, pixels_),
                            launches));
  return launches;
}

}  // namespace kerf
