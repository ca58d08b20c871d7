// Where the bars, the columns and the picture are.
#pragma once

#include <glm/glm.hpp>

#include "viewer/preferences.hpp"

namespace kerf::viewer {

/// In the window's coordinates, which run right and down from its top left corner.
struct Rect {
  glm::dvec2 low{0}, high{1};

  [[nodiscard]] glm::dvec2 size() const { return high - low; }
  [[nodiscard]] glm::dvec2 center() const { return (low + high) / 2.0; }
  [[nodiscard]] bool contains(const glm::dvec2& point) const { return point == glm::clamp(point, low, high); }
  [[nodiscard]] double aspect() const { return size().x / size().y; }
};

struct Layout {
  /// Which panels show.
  struct Panels {
    bool bars = false, left = false, right = false, console = false;
    bool has_lab = false;  ///< In the right column, which that widens.
    bool is_over_picture = true;
  };

  Layout() = default;
  Layout(Size window, const Panels& shown, const Preferences& preferences);

  Panels panels;
  Rect top_bar, bottom_bar, left, right, console;
  Rect free;     ///< What those leave.
  Rect picture;  ///< That, or the whole window.

  /// The aspect ratio in which to frame a subject so that no panel covers it.
  [[nodiscard]] double framing_aspect() const;
};

/// The height of a line of text, also between frames.
float line_height();

}  // namespace kerf::viewer
