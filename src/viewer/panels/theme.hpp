#pragma once

namespace kerf::viewer {

/// Sets ImGui's font and style. `scale` enlarges the interface; `density` is the number of pixels to one of its units.
void apply_theme(float scale, float density);

}  // namespace kerf::viewer
