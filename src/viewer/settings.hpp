#pragma once

#include "render/view.hpp"
#include "viewer/preferences.hpp"
#include "viewer/viewer.hpp"

namespace kerf::viewer {

/// All that the user can change in the window.
struct Settings {
  View view;  ///< At the window's full size.
  Look look;
  DeviceOptions device;
  /// Raised when the stored tuning or the files of the kernels have changed.
  int tuning_generation = 0;
  int kernel_generation = 0;
  int device_generation = 0;  ///< Raised to open the device again.
  Readback readback = Readback::pinned;
  bool paused = false;
  float speed = 1;
  bool adaptive_resolution = true;
  bool preview_in_motion = false;
  bool smooth = false;
  bool show_panels = true;
  bool show_lab = false;
  bool show_keys = false;
  bool measuring = false;
  Preferences preferences;
  bool type_local_size = false;  ///< Asks the panel to put the cursor there.
};

}  // namespace kerf::viewer
