#pragma once

#include <memory>
#include <vector>

#include "render/view.hpp"
#include "viewer/viewer.hpp"

namespace kerf::viewer {

/// All that the user can change in the window.
struct Settings {
  View view;  ///< At the window's full size.
  Look look;
  DeviceOptions device;
  Readback readback = Readback::pinned;
  bool paused = false;
  float speed = 1;
  bool adaptive_resolution = true;
  bool show_panels = true;
  bool type_local_size = false;  ///< Asks the panel to put the cursor there.
};

/// A staged scene, and the devices that could draw it.
struct LoadedScene {
  std::shared_ptr<const Scene> scene;
  std::vector<DeviceInfo> devices;
  bool moves = false;
};

}  // namespace kerf::viewer
