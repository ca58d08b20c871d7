#pragma once

#include <string>
#include <vector>

#include "viewer/history.hpp"

namespace kerf::viewer {

/// The picture that is on the screen.
struct Progress {
  std::vector<DeviceShare> devices;
  Size size;
  int samples = 0;
  bool converged = false;
  Heat heat = Heat::none;
};

/// Top left: where each frame's time goes.
void draw_timings(const History& history, const Progress& progress);

/// Bottom center: what is being waited for, and messages, which a click clears. Returns whether to cancel the wait.
bool draw_notices(const std::string& activity, bool cancellable, std::vector<std::string>& messages);

/// For a share from 0 to 1, as Dear ImGui packs colors.
std::uint32_t heat_color(float share);

/// Opens a panel that hugs its contents, at a place in the window from (0, 0) to (1, 1). Close it with `ImGui::End`.
void begin_panel(const char* name, float x, float y);

}  // namespace kerf::viewer
