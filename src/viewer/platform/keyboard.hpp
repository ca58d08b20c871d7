#pragma once

#include <SDL.h>

#include "viewer/context.hpp"

namespace kerf::viewer {

/// Shortcuts go by letter. Where the layout has no key for a Latin letter or a digit, as a Russian or a French one, it
/// is the key at that position on a US keyboard.
SDL_Keycode shortcut_key(const SDL_Keysym& key);

/// The keys that no text field or dialog has a use for.
class Keyboard {
 public:
  explicit Keyboard(ViewerContext context) : context_(context) {}

  void apply(const SDL_KeyboardEvent& event);

  /// Flies the camera for that long by the keys that are held. Returns whether any is.
  bool fly(double seconds);

 private:
  ViewerContext context_;
  /// Whether the latest key was pressed without a modifier. The S of Ctrl+S must not move the camera, even if Ctrl is
  /// released first.
  bool is_plain_ = false;
};

}  // namespace kerf::viewer
