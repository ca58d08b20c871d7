#pragma once

#include "session/live_session.hpp"
#include "viewer/layout.hpp"

namespace kerf::viewer {

class FileActions;
class TextureDisplay;

/// The seconds in which `$t` goes from 0 to 1.
constexpr double kAnimationPeriod = 4;

enum class MapKind { none, walls, overhangs };

/// Window state that is not part of the session.
struct UiState {
  Preferences preferences;
  Layout layout;
  bool paused = false;
  float speed = 1;
  bool show_panels = true;
  bool show_lab = false;
  bool show_keys = false;
  bool show_console = false;
  bool measuring = false;
  bool comparing = false;
  std::filesystem::path compared_file;  ///< Empty: the last save.
  MapKind map = MapKind::none;
  bool has_grid_in_scenes = false;
  bool focus_local_size = false;  ///< Asks the panel to put the cursor there.
};

/// State shared by the viewer's panels and input handlers.
struct ViewerContext {
  Workspace& workspace;
  SessionSettings& settings;
  UiState& ui;
  FileActions& files;
  TextureDisplay& display;

  [[nodiscard]] bool has_model() const { return workspace.is_open() && workspace.built()->is_model; }
  // Models and scenes each have their own.
  [[nodiscard]] bool& shows_timings() const {
    return has_model() ? ui.preferences.timings_of_models : ui.preferences.timings;
  }
  [[nodiscard]] bool& shows_bed() const { return has_model() ? ui.preferences.bed : ui.has_grid_in_scenes; }
  /// What follows a length, with a space. A scene has no unit.
  [[nodiscard]] std::string unit(const char* power = "") const { return has_model() ? std::string(" mm") + power : ""; }
};

}  // namespace kerf::viewer
