#include "render/programs.hpp"

#include "render/wavefront.hpp"

namespace kerf {
namespace {

constexpr const char* kWavefrontEntry = "wavefront.cl";

}  // namespace

ProgramSpec tracing_program(const Device& device, const BuildConfig& build, Features features, const View& view) {
  if (view.is_general) features = kAllFeatures;
  const bool has_waves = build.wavefront && Wavefront::supports(view, features) &&
                         (build.wavefront_at_any_size || Wavefront::pays_off(view.size, features, device.info()));
  return {device, build, has_waves ? kWavefrontEntry : "frame.cl",
          fmt::format("{}-DPATH_MODE={:d} -DCOUNT_TRAVERSAL={:d} -DWRITE_GUIDES={:d}{}", build_options(features),
                      view.mode == Mode::path, view.counts_work(), view.keeps_guides(),
                      view.has_alpha() ? " -DTRANSPARENT=1" : "")};
}

bool traces_waves(const ProgramSpec& tracing) { return tracing.entry == kWavefrontEntry; }

ProgramSpec post_program(const Device& device, const BuildConfig& build) {
  return {device, without_traversal(build), "post.cl"};
}

ProgramSpec denoising_program(const Device& device, const BuildConfig& build) {
  return {device, without_traversal(build), "denoise.cl"};
}

ProgramSpec overlay_program(const Device& device, Features features) {
  return {device, default_build(device.info()), "overlay.cl", build_options(picking_features(features))};
}

ProgramSpec picking_program(const Device& device, Features features) {
  return {device, default_build(device.info()), "cast.cl", build_options(picking_features(features))};
}

ProgramSpec locating_program(const Device& device, Features features) {
  return {device, default_build(device.info()), "locate.cl", build_options(geometry_features(features))};
}

std::vector<ProgramSpec> finishing_programs(const Device& device, const BuildConfig& build, Features features,
                                            const View& view) {
  std::vector specs{post_program(device, build)};
  if (view.has_overlay()) specs.push_back(overlay_program(device, features));
  if (view.is_denoised()) specs.push_back(denoising_program(device, build));
  return specs;
}

}  // namespace kerf
