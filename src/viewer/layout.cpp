#include "viewer/layout.hpp"

#include <imgui.h>

#include <algorithm>

namespace kerf::viewer {

float line_height() { return 1.25F * ImGui::GetStyle().WindowPadding.x; }

Layout::Layout(Size window, const Panels& shown, const Preferences& preferences) : panels(shown) {
  constexpr double kLabLines = 32.6;
  const glm::dvec2 size = glm::max(glm::dvec2(window.width, window.height), 1.0);
  const auto length = [](bool shows, double lines, double most) {
    return shows ? std::round(std::min(lines * line_height(), most)) : 0;
  };
  const double top = length(shown.bars, 2.4, size.y / 4);
  const double bottom = size.y - length(shown.bars, 1.9, size.y / 4);
  free = {{length(shown.left, preferences.left_lines, 0.35 * size.x), top},
          {size.x - (shown.has_lab ? length(shown.right, kLabLines, 0.6 * size.x)
                                   : length(shown.right, preferences.right_lines, 0.45 * size.x)),
           bottom - length(shown.console, preferences.console_lines, 0.6 * (bottom - top))}};
  top_bar = {{0, 0}, {size.x, top}};
  bottom_bar = {{0, bottom}, size};
  left = {{0, top}, {free.low.x, bottom}};
  right = {{free.high.x, top}, {size.x, bottom}};
  console = {{free.low.x, free.high.y}, {free.high.x, bottom}};
  picture = shown.is_over_picture ? Rect{{0, 0}, size} : free;
}

double Layout::framing_aspect() const {
  if (!panels.is_over_picture) return picture.aspect();
  const double between = 2 * std::min(free.high.x - picture.size().x / 2, picture.size().x / 2 - free.low.x);
  // In a small window the panels overlap a scene, rather than leave it tiny.
  return std::max(between / picture.size().y, std::min(0.9, picture.aspect()));
}

}  // namespace kerf::viewer
