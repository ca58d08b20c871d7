#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "device/device.hpp"
#include "io/image/clip.hpp"
#include "io/image/images.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::cli {

void run(const RenderCommand& command) {
  const Stopwatch stopwatch;
  const bool is_animated = command.animation.frames || command.animation.turntable || is_clip_file(command.output);
  if (!is_animated) require_savable(command.output);
  if (command.options.guides && extension_of(command.output) != ".exr") {
    fail("{}: only an .exr file can hold the guides", command.output.string());
  }
  const auto extension = extension_of(command.output);
  if (command.options.transparent && extension != ".png" && extension != ".exr" && !is_clip_file(command.output))
    fail("{}: only a .png, .exr, .gif or .webp file can be transparent", command.output.string());
  if (command.options.edges && (extension == ".exr" || extension == ".pfm"))
    fail("{}: it holds radiance alone; edges need a .png or a .jpg file", command.output.string());
  TimelineFile timeline(command.timeline);
  auto prepared = command;
  prepared.load = Outputs({command.output, command.timeline}).protecting(command.load);
  // Frames that separate processes draw must show one model.
  prepared.load.rands_seed = command.options.seed;
  auto& options = prepared.options;
  options.on_launch = timeline.recorder();
  if (is_animated) {
    render_frames(prepared);
    return timeline.save();
  }
  const auto scene = load_scene(command.file, prepared.load);
  print_warnings(*scene);

  ProgressBar bar("samples");
  options.on_progress = [&](int done, int total) { bar.show(done, total); };
  options.on_warning = print_run_warning;
  const Picture picture = render(*scene, options);
  if (!picture.radiance.empty() && std::ranges::max(picture.radiance) == 0)
    print_run_warning(
        "the picture is black: no light reaches the camera. A closed room needs a light, or --mode preview");
  save_picture(picture, command.output);
  timeline.save();
  print_to_stderr("wrote {} in {:.1f} s on {}\n", command.output.string(), 1e-3 * stopwatch.milliseconds(),
                  names_of(pick_devices(options.device.choice)));
}

}  // namespace kerf::cli
