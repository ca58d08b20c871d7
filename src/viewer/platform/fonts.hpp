// ImGui's font atlas: the built-in font, and glyphs from the system's fonts for whatever else has been shown.
#pragma once

namespace kerf::viewer {

/// Fills the atlas, for text of that height on a screen with `density` pixels to a point.
void load_fonts(float points, float density);

/// Returns the UTF-8 text, and notes the characters of it that the atlas lacks.
const char* with_glyphs(const char* text);

/// Between frames: fills the atlas again if such characters have been noted, and returns whether it did.
bool add_missing_glyphs();

}  // namespace kerf::viewer
