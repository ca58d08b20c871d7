#include "viewer/platform/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <array>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "modeling/font_config.hpp"
#include "util/embedded.hpp"

namespace kerf::viewer {
namespace {

/// Latin, Greek and Cyrillic.
constexpr std::array<ImWchar, 7> kLetters{0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2026, 0};

/// The pairs of first and last characters to take from each font, by its file and its index in that.
using GlyphRanges = std::map<std::pair<std::string, int>, std::vector<ImWchar>>;

/// A singleton, as ImGui has one atlas.
struct AtlasState {
  float pixels = 0;
  std::set<ImWchar> wanted;
  size_t looked_up = 0;  ///< How many of those the atlas was last filled for.
  GlyphRanges ranges;    ///< ImGui keeps pointers into these.
} atlas_state;

/// Each character comes from the first font that has it, in Fontconfig's order of preference.
GlyphRanges find_glyphs(const std::set<ImWchar>& characters) {
  // ImGui's rasterizer reads neither bitmaps nor variable fonts.
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> pattern(
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif:outline=true:color=false:variable=false")),
      FcPatternDestroy);
  static FcConfig* const config = modeling::load_font_config();
  FcConfigSubstitute(config, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());
  FcResult result{};
  const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> fonts(
      FcFontSort(config, pattern.get(), FcTrue, nullptr, &result), FcFontSetDestroy);
  GlyphRanges ranges;
  for (const auto character : characters) {
    for (int i = 0; fonts && i < fonts->nfont; ++i) {
      FcCharSet* coverage = nullptr;
      FcChar8* file = nullptr;
      int index = 0;
      FcPatternGetCharSet(fonts->fonts[i], FC_CHARSET, 0, &coverage);
      FcPatternGetString(fonts->fonts[i], FC_FILE, 0, &file);
      FcPatternGetInteger(fonts->fonts[i], FC_INDEX, 0, &index);
      if (file == nullptr || FcCharSetHasChar(coverage, character) == FcFalse) continue;
      auto& pairs = ranges[{reinterpret_cast<const char*>(file), index & 0xFFFF}];
      pairs.insert(pairs.end(), 2, character);
      break;
    }
  }
  for (auto& [font, pairs] : ranges) pairs.push_back(0);
  return ranges;
}

// From 1.92 on, ImGui rasterizes each glyph when it is first drawn, at the screen's density.
#ifdef IMGUI_HAS_TEXTURES
float apply_density(float /*density*/) { return 1; }
void clear_atlas() { ImGui::GetIO().Fonts->ClearFonts(); }
bool build_atlas() { return true; }
bool has_glyph(ImWchar character) { return ImGui::GetFont()->IsGlyphInFont(character); }
#else
/// Returns the factor by which the font must be larger.
float apply_density(float density) {
  ImGui::GetIO().FontGlobalScale = 1 / density;
  return density;
}
void clear_atlas() { ImGui::GetIO().Fonts->Clear(); }
bool build_atlas() { return ImGui::GetIO().Fonts->Build(); }
bool has_glyph(ImWchar character) { return ImGui::GetFont()->FindGlyphNoFallback(character) != nullptr; }
#endif

bool fill_atlas() {
  clear_atlas();
  auto& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = atlas_state.pixels;
  // SDL's software renderer does not filter the atlas.
  config.OversampleH = 1;
  config.PixelSnapH = true;
  if (const auto font = embedded_file("font"); font.empty()) {
    atlas.AddFontDefault(&config);
  } else {
    auto embedded = config;
    embedded.FontDataOwnedByAtlas = false;
    atlas.AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()), config.SizePixels,
                               &embedded, kLetters.data());
  }
  config.MergeMode = true;
  for (const auto& [font, pairs] : atlas_state.ranges) {
    config.FontNo = font.second;
    atlas.AddFontFromFileTTF(font.first.c_str(), config.SizePixels, &config, pairs.data());
  }
  return build_atlas();
}

}  // namespace

void load_fonts(float points, float density) {
  atlas_state = {.pixels = points * apply_density(density)};
  fill_atlas();
}

const char* with_glyphs(const char* text) {
  for (const char* at = text; *at != '\0';) {
    unsigned character = 0;
    at += ImTextCharFromUtf8(&character, at, nullptr);
    if (character > 0x7F && !has_glyph(character)) atlas_state.wanted.insert(character);
  }
  return text;
}

bool add_missing_glyphs() {
  const size_t count = atlas_state.wanted.size();
  if (std::exchange(atlas_state.looked_up, count) == count) return false;
  atlas_state.ranges = find_glyphs(atlas_state.wanted);
  if (fill_atlas()) return true;
  // One of those fonts cannot be read.
  atlas_state.ranges.clear();
  return fill_atlas();
}

}  // namespace kerf::viewer
