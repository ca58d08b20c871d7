// Xlib's macros clash with much else, so this file is compiled by itself.
#include "viewer/platform/x11.hpp"

#include <X11/Xlib.h>

#include <cstdlib>
#include <memory>

namespace kerf::viewer {

std::optional<float> xft_dpi() {
  const std::unique_ptr<Display, int (*)(Display*)> display(XOpenDisplay(nullptr), XCloseDisplay);
  const char* text = display ? XGetDefault(display.get(), "Xft", "dpi") : nullptr;
  const long dpi = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  return dpi > 0 ? std::optional(static_cast<float>(dpi)) : std::nullopt;
}

}  // namespace kerf::viewer
