// Xlib's macros clash with much else, so this file is compiled by itself.
#include "viewer/platform/x11.hpp"

#ifdef KERF_HAS_X11
#include <X11/Xlib.h>
#endif

#include <cstdlib>
#include <memory>

std::optional<float> kerf::viewer::xft_dpi() {
#ifdef KERF_HAS_X11
  const std::unique_ptr<Display, int (*)(Display*)> display(XOpenDisplay(nullptr), XCloseDisplay);
  const char* text = display ? XGetDefault(display.get(), "Xft", "dpi") : nullptr;
  if (const long dpi = text != nullptr ? std::strtol(text, nullptr, 10) : 0; dpi > 0) return static_cast<float>(dpi);
#endif
  return std::nullopt;
}
