#pragma once

#include "session/workspace.hpp"
#include "viewer/settings.hpp"

namespace kerf::viewer {

class FileActions;

/// What the panels, the keys and the pointer act on.
struct ViewerContext {
  Workspace& workspace;
  Settings& settings;
  FileActions& files;
};

}  // namespace kerf::viewer
