#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "device/local_size.hpp"
#include "io/image/images.hpp"
#include "util/signals.hpp"

namespace kerf::cli {
namespace {

nlohmann::ordered_json to_json(const viewer::Summary& summary) {
  const auto timed = [](double median) { return nlohmann::ordered_json{{"median_ms", median}}; };
  const auto& stats = summary.stats;
  const auto time_of = [&](auto stage) { return timed(stats.frames.median(stage)); };
  const auto point = [](const glm::dvec3& p) { return std::array{p.x, p.y, p.z}; };
  auto shares = nlohmann::ordered_json::array();
  for (const auto& [name, fraction] : summary.shares) {
    shares.push_back({{"name", name}, {"share", fraction.fraction}, {"trace_ms", fraction.milliseconds}});
  }
  return {{"device", summary.device},
          {"devices", shares},
          {"local_size", to_string(summary.local_size)},
          {"size", {summary.size.width, summary.size.height}},
          {"camera",
           {{"eye", point(summary.camera.eye)},
            {"target", point(summary.camera.target)},
            {"orthographic", summary.camera.orthographic}}},
          {"frames", summary.frames},
          {"samples", summary.samples},
          {"rays_per_frame", stats.frames.median(&FrameStats::rays)},
          {"kernels",
           {{"transform_primitives", time_of(&FrameStats::transform_primitives)},
            {"trace", time_of(&FrameStats::trace)},
            {"denoise", time_of(&FrameStats::denoise)},
            {"post_process", time_of(&FrameStats::post_process)}}},
          {"all_kernels", time_of(&FrameStats::kernels)},
          {"readback", time_of(&FrameStats::readback)},
          {"host", time_of(&FrameStats::host)},
          {"blit", time_of(&FrameStats::blit)},
          {"frame", time_of(&FrameStats::interval)},
          {"loads", stats.loads},
          {"kernel_reloads", stats.kernel_reloads},
          {"last_load_ms", stats.last_load_ms},
          {"first_picture_ms", stats.first_picture_ms},
          {"messages", summary.messages},
          {"file", summary.file.string()},
          {"selection", summary.selection},
          {"selection_source", to_string(summary.selection_source)},
          {"measured", summary.measured ? nlohmann::ordered_json(point(*summary.measured)) : nullptr},
          {"diameters", summary.diameters},
          {"compiles", summary.compiles},
          {"edit_to_picture", timed(stats.edits.median(&EditStats::to_picture_ms))},
          {"rebuild", timed(stats.edits.median(&EditStats::rebuild_ms))},
          {"model_rebuilds_ms", stats.model_rebuilds.values()},
          {"edit_upload_bytes", stats.edits.median(&EditStats::uploaded_bytes)},
          {"panels", timed(summary.panels_ms.median())}};
}

void print_summary(const ViewCommand& command, const viewer::Summary& summary) {
  for (const auto& message : summary.messages) print_to_stderr("kerf: {}\n", message);
  if (command.json) return print_json(to_json(summary));
  if (!command.options.frame_limit) return;
  const auto& stats = summary.stats;
  const auto median = [&](auto field) { return stats.frames.median(field); };
  using S = FrameStats;
  fmt::print(
      "{} frames of {}x{} on {}; medians in ms:\n"
      "transform_primitives {:.3f} + trace {:.3f} + denoise {:.3f} + post_process {:.3f} = kernels {:.3f}, {:.0f} "
      "rays\n"
      "readback {:.3f}, host {:.3f}, blit {:.3f}, frame to frame {:.3f}\n"
      "first picture {:.0f} ms after the device was open; latest load to picture {:.0f} ms\n",
      summary.frames, summary.size.width, summary.size.height, summary.device, median(&S::transform_primitives),
      median(&S::trace), median(&S::denoise), median(&S::post_process), median(&S::kernels), median(&S::rays),
      median(&S::readback), median(&S::host), median(&S::blit), median(&S::interval), stats.first_picture_ms,
      stats.last_load_ms);
  if (const double samples = median(&S::samples); samples > 1)
    fmt::print("at rest, a frame has {:.0f} samples a pixel; trace takes {:.3f} ms for each\n", samples,
               median(&S::trace) / samples);
}

}  // namespace

void run(const ViewCommand& command) {
  if (!command.options.screenshot.empty()) require_savable(command.options.screenshot);
  TimelineFile timeline(command.timeline);
  auto options = command.options;
  const Outputs outputs({options.screenshot, command.timeline});
  outputs.protect(options.file);
  options.session.load = outputs.protecting(options.session.load);
  options.session.load.skips_open_operands = options.session.load.shows_modifiers = true;
  options.session.render.on_launch = timeline.recorder();
  viewer::run(options, [&](const viewer::Summary& summary) {
    timeline.save();
    print_summary(command, summary);
    finish_output();
    // All is written. A compile that is under way may take many seconds more, and nobody needs its result.
    if (!options.frame_limit) exit_within(std::chrono::milliseconds(500));
  });
}

}  // namespace kerf::cli
