#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kerf/render.hpp"
#include "session/history.hpp"

namespace kerf::viewer {

/// How a picture gets from the device into the window's texture.
enum class Readback {
  pinned,   ///< Into pinned memory, and from there into the texture.
  texture,  ///< Straight into the locked texture.
};

struct Options {
  std::filesystem::path file;  ///< Empty: the showcase.
  /// The size of its frames is the window's. Their mode and denoising are chosen by the next two.
  SessionOptions session{.render = {.size = {1280, 800}}};
  std::optional<Mode> mode;     ///< Unset: by the kind of file.
  std::optional<bool> denoise;  ///< Unset: unless there is a frame limit.
  std::optional<bool> edges;    ///< Unset: for a model, unless there is a frame limit.
  Readback readback = Readback::pinned;
  std::optional<float> panel_scale;  ///< Unset: by the screen's density.
  bool paused = false;
  std::optional<int> frame_limit;
  std::filesystem::path screenshot;
  bool keeps_size = true;  ///< The window opens as large as it was last time.
};

struct DeviceShare {
  std::string name;
  DeviceLoad load;
};

/// The state in which the window was closed.
struct Summary {
  std::string device;
  std::vector<DeviceShare> shares;  ///< Of the latest frame.
  LocalSize local_size;
  Size size;
  Camera camera;
  int frames = 0;
  int samples = 0;
  SessionStats stats;
  std::vector<std::string> messages;
  std::filesystem::path file;
  std::string selection;
  SourceSpan selection_source;
  std::optional<glm::dvec3> measured;  ///< From the first point to the second.
  std::vector<double> diameters;       ///< Of what was picked for that; zero for what is not round.
  int compiles = 0;
  History<double> panels_ms;  ///< The time to lay them out.
};

/// Runs the window until it is closed. Throws if it cannot show a first picture, after showing the error if nobody
/// would read it. `on_closed` is called at once. This returns only when the session's threads have ended, and one may
/// be in a driver's compiler, which cannot be stopped.
void run(const Options& options, const std::function<void(const Summary&)>& on_closed);

}  // namespace kerf::viewer
