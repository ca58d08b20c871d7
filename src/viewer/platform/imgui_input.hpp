#pragma once

#include <SDL.h>

#include <array>
#include <memory>
#include <vector>

#include "kerf/picture.hpp"
#include "util/timing.hpp"

namespace kerf::viewer {

/// Gives Dear ImGui the window's keys, mouse, clipboard and clock, and shows the cursor that it asks for.
class ImguiInput {
 public:
  /// ImGui's context must exist.
  explicit ImguiInput(SDL_Window* window);

  void apply(const SDL_Event& event);
  void begin_frame(Size pixels);

 private:
  struct Button {
    bool is_down = false;
    bool was_pressed = false;  ///< Since the last frame, so that a quick click is not lost.
  };

  SDL_Window* window_;
  std::vector<std::unique_ptr<SDL_Cursor, void (*)(SDL_Cursor*)>> cursors_;
  std::array<Button, 3> buttons_;
  Stopwatch since_frame_;
};

}  // namespace kerf::viewer
