#pragma once

#include "session/session_impl.hpp"
#include "viewer/preferences.hpp"

namespace kerf::viewer {

class FileActions;
class TextureDisplay;

/// The seconds in which `$t` goes from 0 to 1.
constexpr double kAnimationPeriod = 4;

/// Window state that is not part of the session.
struct UiState {
  Preferences preferences;
  bool paused = false;
  float speed = 1;
  bool show_panels = true;
  bool show_lab = false;
  bool show_keys = false;
  bool show_console = false;
  bool measuring = false;
  bool focus_local_size = false;  ///< Asks the panel to put the cursor there.
};

/// State shared by the viewer's panels and input handlers.
struct ViewerContext {
  Workspace& workspace;
  SessionSettings& settings;
  UiState& ui;
  FileActions& files;
  TextureDisplay& display;
};

}  // namespace kerf::viewer
