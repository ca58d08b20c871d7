// OpenSCAD's color schemes, as measured in its pictures.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace kerf::raster {

/// Each color is 0xRRGGBB.
struct ColorScheme {
  struct Solid {
    std::uint32_t face, cut_face;
  };

  std::string_view name;
  std::uint32_t background, axes;
  Solid preview;
  Solid render = preview;
  std::uint32_t face_2d = 0x00BF99, outline_2d = 0xFF0000;
};

/// The first is the default.
inline constexpr auto kColorSchemes = std::to_array<ColorScheme>({
    {"Cornfield", 0xFFFFE5, 0x000000, {0xF9D72C, 0x9DCB51}},
    {"Metallic", 0xAAAAFF, 0x222233, {0xDDDDFF, 0xDD22DD}},
    {"Sunset", 0xAA4444, 0x220D0D, {0xFFAAAA, 0x882233}},
    {"Starnight", 0x000000, 0xE5E5E5, {0xFFFFE0, 0x00FFFF}, {0xFFFFE0, 0x00FFFF}, 0x9370DB, 0xFF00FF},
    {"BeforeDawn", 0x333333, 0xC1C1C1, {0xCCCCCC, 0x5563DD}},
    {"Nature", 0xFAFAFA, 0x323232, {0x16A085, 0xDBF4DA}},
    {"DeepOcean", 0x333333, 0xC1C1C1, {0xEEEEEE, 0x0BABC8}, {0xEEEEEE, 0x0BABC8}, 0x9370DB, 0xFF00FF},
    {"Solarized", 0xFDF6E3, 0x191816, {0xB58800, 0x882233}, {0xB58800, 0x882233}, 0x6C71C4, 0xB58800},
    {"Tomorrow", 0xF8F8F8, 0x181818, {0x4271AE, 0xF5871F}, {0x3E999F, 0xEAB700}, 0x718C00, 0xC82829},
    {"Tomorrow Night", 0x1D1F21, 0xE8E8E8, {0x81A2BE, 0xDE935F}, {0x8ABEB7, 0xF0C674}, 0xB5BD68, 0xCC6666},
    {"Monotone", 0xFFFFE5, 0x191916, {0xF9D72C, 0xF9D72C}},
});

}  // namespace kerf::raster
