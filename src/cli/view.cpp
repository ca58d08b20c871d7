#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "device/local_size.hpp"
#include "io/image/images.hpp"

namespace kerf::cli {
namespace {

nlohmann::ordered_json to_json(const viewer::Summary& summary) {
  const auto timed = [](double median) { return nlohmann::ordered_json{{"median_ms", median}}; };
  const auto& times = summary.medians;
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
          {"rays_per_frame", times.rays},
          {"kernels",
           {{"transform_primitives", timed(times.transform_primitives)},
            {"trace", timed(times.trace)},
            {"denoise", timed(times.denoise)},
            {"post_process", timed(times.post_process)}}},
          {"all_kernels", timed(times.kernels)},
          {"readback", timed(times.readback)},
          {"host", timed(times.host)},
          {"blit", timed(times.blit)},
          {"frame", timed(times.interval)},
          {"loads", summary.loads},
          {"kernel_reloads", summary.kernel_reloads},
          {"last_load_ms", summary.last_load_ms},
          {"first_picture_ms", summary.first_picture_ms},
          {"messages", summary.messages},
          {"file", summary.file.string()},
          {"selection", summary.selection},
          {"measured", summary.measured ? nlohmann::ordered_json(point(*summary.measured)) : nullptr},
          {"compiles", summary.compiles},
          {"edit_to_picture", timed(summary.edit_ms)},
          {"rebuild", timed(summary.rebuild_ms)},
          {"panels", timed(summary.panels_ms)}};
}

}  // namespace

void run(const ViewCommand& command) {
  if (!command.options.screenshot.empty()) require_savable(command.options.screenshot);
  TimelineFile timeline(command.timeline);
  auto options = command.options;
  const Outputs outputs({options.screenshot, command.timeline});
  outputs.protect(options.file);
  options.load = outputs.protecting(options.load);
  options.picture.on_launch = timeline.recorder();
  const auto summary = viewer::run(options);
  timeline.save();
  for (const auto& message : summary.messages) print_to_stderr("kerf: {}\n", message);
  if (command.json) return print_json(to_json(summary));
  if (!command.options.frame_limit) return;
  const auto& times = summary.medians;
  fmt::print(
      "{} frames of {}x{} on {}; medians in ms:\n"
      "transform_primitives {:.3f} + trace {:.3f} + denoise {:.3f} + post_process {:.3f} = kernels {:.3f}, {:.0f} "
      "rays\n"
      "readback {:.3f}, host {:.3f}, blit {:.3f}, frame to frame {:.3f}\n"
      "first picture {:.0f} ms after the device was open; latest load to picture {:.0f} ms\n",
      summary.frames, summary.size.width, summary.size.height, summary.device, times.transform_primitives, times.trace,
      times.denoise, times.post_process, times.kernels, times.rays, times.readback, times.host, times.blit,
      times.interval, summary.first_picture_ms, summary.last_load_ms);
}

}  // namespace kerf::cli
