// One table of commands, from which the keys, the menus and the shortcut sheet all come.
#pragma once

#include <SDL.h>

#include "viewer/context.hpp"

namespace kerf::viewer {

void apply_key(const SDL_Keysym& key, const ViewerContext& context);

/// Top left. Returns the y of its bottom edge.
float draw_menus(const ViewerContext& context);

void draw_shortcut_sheet();

}  // namespace kerf::viewer
