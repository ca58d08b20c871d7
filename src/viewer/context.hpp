#pragma once

#include "session/workspace.hpp"
#include "viewer/settings.hpp"

namespace kerf::viewer {

class Filing;

/// What the panels, the keys and the pointer act on.
struct Desk {
  Workspace& work;
  Settings& settings;
  Filing& filing;
};

}  // namespace kerf::viewer
