// How long a live session goes without a frame when a toggle or an edit needs other kernels. The camera never rests.
//
// usage: frame_gaps KERF MODEL [DEVICE]       with empty caches. KERF is the program, which compiles them.
#include <fmt/core.h>

#include "device/compiler_process.hpp"
#include "session/live_session.hpp"

namespace kerf {
namespace {

void time_change(LiveSession& session, const char* name, const std::function<void()>& change) {
  const Stopwatch total;
  change();
  double longest_gap = 0;
  int frames = 0;
  for (Stopwatch gap;; session.await_update()) {
    session.update_scene();
    const bool has_frame = session.update_frames();
    if (const auto failure = session.workspace().failure() + session.render_error(); !failure.empty())
      throw Error(failure);
    if (!has_frame) continue;
    longest_gap = std::max(longest_gap, gap.lap());
    ++frames;
    auto& view = session.settings().view;
    view.camera.eye.z += 1e-3;
    auto shown = *session.frames().shown();
    shown.view.camera = view.camera;
    if (!session.workspace().is_building() && shown.scene == session.frames().scene() && shown.view == view) break;
  }
  fmt::print("{:10} complete after {:5.0f} ms and {:4} frames; longest gap {:4.0f} ms\n", name, total.milliseconds(),
             frames, longest_gap);
}

void run(const char* model, const char* device) {
  RenderOptions options{.size = {320, 200}, .mode = Mode::preview, .device = {.choice = device}};
  LiveSession session({.render = options, .draws_while_compiling = true});
  session.workspace().open(model);
  const auto toggle = [&](const char* name, auto& option, const auto& value) {
    time_change(session, name, [&] {
      option = value;
      session.set_options(options);
    });
  };
  time_change(session, "opening", [] {});
  toggle("edges", options.edges, true);
  toggle("path", options.mode, Mode::path);
  toggle("denoise", options.denoise, true);
  toggle("section", options.section, AxisSection{0});
  time_change(session, "glass", [&] {
    session.workspace().document().set_json("/materials", R"({"glass": {"transmission": 1}})");
    session.workspace().document().set_json("/objects/0/material", R"("glass")");
  });
  toggle("heat", options.heat, Heat::steps);
}

}  // namespace
}  // namespace kerf

int main(int argc, char** argv) try {
  if (argc < 3) kerf::fail("usage: frame_gaps KERF MODEL [DEVICE]");
  kerf::set_compiler_program(argv[1]);
  kerf::run(argv[2], argc > 3 ? argv[3] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
