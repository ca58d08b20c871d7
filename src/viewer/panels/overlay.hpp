#pragma once

#include <string>
#include <vector>

#include "session/history.hpp"
#include "viewer/viewer.hpp"

namespace kerf::viewer {

/// The picture that is on the screen.
struct FrameStatus {
  std::vector<DeviceShare> devices;
  Size size;
  int samples = 0;
  bool converged = false;
  Heat heat = Heat::none;
};

/// Bottom left: the frame time graph. Returns the y of its top edge.
float draw_timings(const History<FrameStats>& history, const FrameStatus& progress);

/// Bottom center: what is being waited for, and messages, which a click clears. Returns whether the button
/// `action`, which may be null, was pressed.
bool draw_notices(const std::string& activity, const char* action, Messages& messages, float lines_below);

/// The color map at a value from 0 to 1, as Dear ImGui packs colors.
std::uint32_t heat_color(float fraction);

}  // namespace kerf::viewer
