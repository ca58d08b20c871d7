#pragma once

#include <SDL.h>

#include <deque>

#include "analysis/primitive_distance.hpp"
#include "session/frame_scheduler.hpp"
#include "viewer/context.hpp"
#include "viewer/tools/gizmos.hpp"

namespace kerf::viewer {

/// The mouse in the picture. A press asks the device what is under it; a click then selects or measures that, and a
/// drag orbits about it. On a handle, a drag moves the handle.
class Pointer {
 public:
  Pointer(Desk desk, RenderThread& thread, FrameLoop& frames) : desk_(desk), thread_(thread), frames_(frames) {}

  void apply(const SDL_Event& event);
  void receive(const Sighting& sighting);

  [[nodiscard]] bool holds_handle() const { return grip_.has_value(); }

 private:
  struct Press {
    Sightline line;
    bool measures;
    std::optional<Sighting> sighting;
    glm::dvec2 unspent{0};  ///< Of the drag.
    bool is_drag = false;
    bool is_over = false;
  };
  struct Grip {
    Handle handle;
    double start;
    glm::dvec2 from;
  };

  void press(const glm::dvec2& place);
  void move(const SDL_MouseMotionEvent& motion);
  void slide(const glm::dvec2& place);
  /// Null unless the button is down.
  Press* held();
  void follow_presses();
  [[nodiscard]] edit::Spot spot_at(const glm::dvec3& point) const;
  void select(const Sighting& sighting);
  [[nodiscard]] std::optional<glm::dvec3> edge_along(const Sighting& sighting) const;
  void measure(const Sighting& sighting);

  Desk desk_;
  RenderThread& thread_;
  FrameLoop& frames_;
  std::deque<Press> presses_;  ///< A busy device may leave several unanswered.
  std::optional<Grip> grip_;
};

}  // namespace kerf::viewer
