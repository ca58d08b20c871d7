#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kerf/render.hpp"
#include "render/load_balancer.hpp"
#include "scene/camera.hpp"

namespace kerf::viewer {

/// How a picture gets from the device into the window's texture.
enum class Readback {
  pinned,   ///< Into pinned memory, and from there into the texture.
  texture,  ///< Straight into the locked texture.
};

struct Options {
  std::filesystem::path file;  ///< Empty: the showcase.
  LoadOptions load;
  /// `size` is the window's; `samples` is where the picture counts as converged; `mode` and `denoise` are not used.
  RenderOptions picture{.size = {1280, 800}};
  std::optional<Mode> mode;     ///< Unset: by the kind of file.
  std::optional<bool> denoise;  ///< Unset: unless there is a frame limit.
  Readback readback = Readback::pinned;
  std::optional<float> panel_scale;  ///< Unset: by the screen's density.
  bool paused = false;
  std::optional<int> frame_limit;
  std::filesystem::path screenshot;
  bool keeps_size = true;  ///< The window opens as large as it was last time.
};

/// What one frame cost. Times are in milliseconds.
struct FrameTimes {
  double transform_primitives = 0;
  double trace = 0;
  double denoise = 0;
  double post_process = 0;
  double kernels = 0;
  double readback = 0;
  double host = 0;      ///< Waking the render thread, enqueueing, and waiting between commands.
  double blit = 0;      ///< Uploading the texture and presenting the window.
  double interval = 0;  ///< From the request for this frame to that for the next.
  double rays = 0;
  double samples = 0;  ///< A pixel. A fast device adds several a frame to a view at rest.
};

struct DeviceShare {
  std::string name;
  DeviceLoad fraction;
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
  int loads = 0;
  int kernel_reloads = 0;
  double last_load_ms = 0;      ///< From the start of the latest load to its first picture, OpenSCAD included.
  double first_picture_ms = 0;  ///< From when the device was open.
  FrameTimes medians;           ///< Of the latest frames.
  std::vector<std::string> messages;
  std::filesystem::path file;
  std::string selection;
  std::optional<glm::dvec3> measured;  ///< From the first point to the second.
  int compiles = 0;
  double edit_ms = 0;     ///< The median, from an adjustment to its first picture.
  double rebuild_ms = 0;  ///< The part of that which reading and building the scene took.
  double panels_ms = 0;   ///< The median time to lay them out.
};

/// Runs the window until it is closed. Throws if it cannot show a first picture.
Summary run(const Options& options);

}  // namespace kerf::viewer
