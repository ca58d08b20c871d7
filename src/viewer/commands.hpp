// One table of commands, from which the keys, the menus, the toolbar and the shortcut sheet all come.
#pragma once

#include <SDL.h>

#include "viewer/context.hpp"

namespace kerf::viewer {

void apply_key(const SDL_Keysym& key, const ViewerContext& context);

/// The menus and the toolbar, with a caption at the right if there is room.
void draw_top_bar(const ViewerContext& context, const std::string& caption);

void draw_shortcut_sheet(const Layout& layout);

}  // namespace kerf::viewer
