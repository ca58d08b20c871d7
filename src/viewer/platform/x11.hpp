#pragma once

#include <optional>

namespace kerf::viewer {

/// The resource `Xft.dpi`, by which X11 desktops publish the scale that the user has chosen.
std::optional<float> xft_dpi();

}  // namespace kerf::viewer
