#pragma once

#include <string>
#include <vector>

#include "session/history.hpp"
#include "viewer/layout.hpp"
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

/// At the bottom of the area: where the time of a frame goes. Returns the y of its top edge.
float draw_timings(const History<FrameStats>& history, const FrameStatus& progress, const Rect& area);
/// The same in a few words.
std::string timing_line(const History<FrameStats>& history, const FrameStatus& progress);

/// The color map at a value from 0 to 1, as Dear ImGui packs colors.
std::uint32_t heat_color(float fraction);

}  // namespace kerf::viewer
