#include "modeling/text.hpp"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H
#include <hb-ft.h>

#include <map>
#include <mutex>
#include <set>
#include <sstream>

#include "modeling/font_config.hpp"
#include "util/fail.hpp"
#include "util/os.hpp"

namespace kerf::modeling {
namespace {

/// Glyphs are loaded at this size, at 100 dpi, and then scaled.
constexpr double kLoadedSize = 1e5;

using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;

const FcChar8* fc_text(const char* text) { return reinterpret_cast<const FcChar8*>(text); }

/// The fonts that have been opened. They stay open.
class Fonts {
 public:
  static Fonts& instance() {
    static Fonts fonts;
    return fonts;
  }

  /// Hold it for any use of a face.
  std::mutex mutex;

  void add_file(const std::filesystem::path& file) {
    if (!files_.insert(file).second) return;
    FcConfigAppFontAddFile(config_, fc_text(file.string().c_str()));
    by_name_.clear();
  }

  FT_Face face(const std::string& name) {
    auto& found = by_name_[name];
    return found != nullptr ? found : found = open(name.empty() ? "Liberation Sans:style=Regular" : name);
  }

 private:
  Fonts() {
    FT_Init_FreeType(&library_);
    for (const auto& folder : os::path_list("OPENSCAD_FONT_PATH"))
      FcConfigAppFontAddDir(config_, fc_text(folder.string().c_str()));
  }

  FT_Face open(const std::string& name) {
    Pattern wanted(FcNameParse(fc_text(name.c_str())), FcPatternDestroy);
    if (!wanted) wanted.reset(FcPatternCreate());
    FcPatternAddBool(wanted.get(), FC_OUTLINE, FcTrue);
    FcPatternAddBool(wanted.get(), FC_SCALABLE, FcTrue);
    FcDefaultSubstitute(wanted.get());
    FcConfigSubstitute(config_, wanted.get(), FcMatchPattern);
    FcResult result{};
    const Pattern match(FcFontMatch(config_, wanted.get(), &result), FcPatternDestroy);
    FcChar8* file = nullptr;
    int index = 0;
    if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch)
      fail("there is no font for \"{}\"; install one, such as the package fonts-liberation", name);
    FcPatternGetInteger(match.get(), FC_INDEX, 0, &index);
    const std::string path = reinterpret_cast<const char*>(file);
    FT_Face& face = by_file_[{path, index}];
    if (face != nullptr) return face;
    if (FT_New_Face(library_, path.c_str(), index, &face) != 0) fail("{}: cannot read the font", path);
    if (face->charmap == nullptr) FT_Select_Charmap(face, FT_ENCODING_MS_SYMBOL);
    FT_Set_Char_Size(face, 0, kLoadedSize, 100, 100);
    return face;
  }

  FcConfig* config_ = load_font_config();
  FT_Library library_ = nullptr;
  std::set<std::filesystem::path> files_;
  std::map<std::string, FT_Face> by_name_;
  std::map<std::pair<std::string, int>, FT_Face> by_file_;
};

glm::dvec2 to_point(const FT_Vector* vector) { return {vector->x, vector->y}; }

/// Flattens a glyph's Bezier curves, in equal steps of their parameter.
struct Pen {
  int segments;
  std::vector<Outline> outlines;

  template <class... Points>
  static int curve_to(Points... points, void* self) {
    auto& [segments, outlines] = *static_cast<Pen*>(self);
    const std::array controls{outlines.back().back(), to_point(points)...};
    const int steps = controls.size() == 2 ? 1 : segments;
    for (int step = 1; step <= steps; ++step) {
      auto blend = controls;
      for (size_t count = blend.size() - 1; count > 0; --count) {
        for (size_t i = 0; i < count; ++i) blend.at(i) = glm::mix(blend.at(i), blend.at(i + 1), 1.0 * step / steps);
      }
      outlines.back().push_back(blend[0]);
    }
    return 0;
  }

  void draw(FT_Outline& glyph) {
    using P = const FT_Vector*;
    const auto move_to = [](P point, void* self) {
      static_cast<Pen*>(self)->outlines.push_back({to_point(point)});
      return 0;
    };
    const FT_Outline_Funcs callbacks{move_to, curve_to<P>, curve_to<P, P>, curve_to<P, P, P>, 0, 0};
    FT_Outline_Decompose(&glyph, &callbacks, this);
  }
};

struct Layout {
  TextMetrics metrics;
  std::vector<Outline> outlines;  ///< Before they are aligned.
};

using ShapedText = std::unique_ptr<hb_buffer_t, decltype(&hb_buffer_destroy)>;

/// The OpenType features that a font's name asks for, as in "Amiri:fontfeatures=-liga;+smcp".
std::vector<hb_feature_t> features_of(const std::string& font) {
  std::vector<hb_feature_t> features;
  const Pattern pattern(FcNameParse(fc_text(font.c_str())), FcPatternDestroy);
  FcChar8* list = nullptr;
  for (int i = 0; pattern && FcPatternGetString(pattern.get(), FC_FONT_FEATURES, i, &list) == FcResultMatch; ++i) {
    std::istringstream words(reinterpret_cast<const char*>(list));
    for (std::string word; std::getline(words, word, ';');) {
      if (hb_feature_t feature; hb_feature_from_string(word.c_str(), -1, &feature) != 0) features.push_back(feature);
    }
  }
  return features;
}

ShapedText shape(const std::string& text, const TextStyle& style, FT_Face face) {
  ShapedText buffer(hb_buffer_create(), hb_buffer_destroy);
  hb_buffer_add_utf8(buffer.get(), text.data(), static_cast<int>(text.size()), 0, -1);
  hb_buffer_set_direction(buffer.get(), hb_direction_from_string(style.direction.c_str(), -1));
  hb_buffer_set_script(buffer.get(), hb_script_from_string(style.script.c_str(), -1));
  hb_buffer_set_language(buffer.get(), hb_language_from_string(style.language.c_str(), -1));
  hb_buffer_guess_segment_properties(buffer.get());
  const std::unique_ptr<hb_font_t, decltype(&hb_font_destroy)> font(hb_ft_font_create(face, nullptr), hb_font_destroy);
  const auto features = features_of(style.font);
  hb_shape(font.get(), buffer.get(), features.data(), features.size());
  return buffer;
}

/// What moves a stretch from `low` to `high` so that it is aligned as `name` says.
double aligning_offset(const std::string& name, double low, double high) {
  if (name == "left" || name == "bottom") return -low;
  if (name == "right" || name == "top") return -high;
  return name == "center" ? -(low + high) / 2 : 0;
}

glm::dvec2 aligning_offset(const TextStyle& style, const TextMetrics& metrics, bool is_horizontal,
                           double widest_glyph) {
  const auto& [low, high, offset, advance] = metrics;
  if (style.aligns_by_glyphs && is_horizontal)
    return {aligning_offset(style.halign, 0, advance.x), aligning_offset(style.valign, low.y, high.y)};
  if (style.aligns_by_glyphs)
    return {style.halign == "center" ? 0 : aligning_offset(style.halign, low.x, high.x),
            aligning_offset(style.valign, advance.y, 0)};
  const auto heights = glm::dvec2(std::min(low.y, 0.0), std::max(high.y, 0.0)) * style.position_scale;
  return {aligning_offset(style.halign, 0, is_horizontal ? advance.x : widest_glyph * style.position_scale),
          is_horizontal ? aligning_offset(style.valign, heights[0], heights[1])
                        : aligning_offset(style.valign, 0, advance.y)};
}

Layout lay_out(const std::string& text, const TextStyle& style, int segments) {
  const std::scoped_lock lock(Fonts::instance().mutex);
  FT_Face face = Fonts::instance().face(style.font);
  const auto shaped = shape(text, style, face);
  const double scale = style.size / kLoadedSize;
  const double step = scale * style.position_scale;

  Layout layout;
  auto& [low, high, offset, advance] = layout.metrics;
  Bounds boxes;
  double widest = 0;
  for (unsigned i = 0; i < hb_buffer_get_length(shaped.get()); ++i) {
    if (FT_Load_Glyph(face, hb_buffer_get_glyph_infos(shaped.get(), nullptr)[i].codepoint, FT_LOAD_DEFAULT) != 0)
      continue;
    const auto& position = hb_buffer_get_glyph_positions(shaped.get(), nullptr)[i];
    const auto origin = advance + glm::dvec2(position.x_offset, position.y_offset) * step;
    advance += glm::dvec2(position.x_advance, position.y_advance) * step * style.spacing;
    Pen pen{segments};
    pen.draw(face->glyph->outline);
    if (pen.outlines.empty()) continue;
    for (auto& outline : pen.outlines) {
      for (auto& point : outline) point = point * scale + origin;
      layout.outlines.push_back(std::move(outline));
    }
    // A glyph's box is of whole pixels, at the loaded size.
    FT_BBox box;
    FT_Outline_Get_CBox(&face->glyph->outline, &box);
    const auto from = glm::floor(glm::dvec2(box.xMin, box.yMin) / 64.0) * 64.0 * scale;
    const auto to = glm::ceil(glm::dvec2(box.xMax, box.yMax) / 64.0) * 64.0 * scale;
    for (const auto& corner : {from, to}) boxes.add(glm::dvec3(origin + corner, 0));
    widest = std::max(widest, to.x - from.x);
  }
  if (!boxes.empty()) std::tie(low, high) = std::pair<glm::dvec2, glm::dvec2>(boxes.low, boxes.high);
  offset =
      aligning_offset(style, layout.metrics, HB_DIRECTION_IS_HORIZONTAL(hb_buffer_get_direction(shaped.get())), widest);
  return layout;
}

}  // namespace

void add_font_file(const std::filesystem::path& file) {
  const std::scoped_lock lock(Fonts::instance().mutex);
  Fonts::instance().add_file(file);
}

std::vector<Outline> text_outlines(const std::string& text, const TextStyle& style, int segments) {
  auto layout = lay_out(text, style, segments);
  for (auto& outline : layout.outlines) {
    for (auto& point : outline) point += layout.metrics.offset;
  }
  return std::move(layout.outlines);
}

TextMetrics measure_text(const std::string& text, const TextStyle& style) {
  constexpr int kSegments = 8;
  return lay_out(text, style, kSegments).metrics;
}

FontMetrics measure_font(const TextStyle& style) {
  const std::scoped_lock lock(Fonts::instance().mutex);
  FT_Face face = Fonts::instance().face(style.font);
  const auto scaled = [&](FT_Long units) {
    return static_cast<double>(FT_MulFix(units, face->size->metrics.y_scale)) * style.size / kLoadedSize;
  };
  const auto name = [](const char* text) { return text != nullptr ? text : ""; };
  return {{scaled(face->ascender), scaled(face->descender)},
          {scaled(face->bbox.yMax), scaled(face->bbox.yMin)},
          scaled(face->height),
          name(face->family_name),
          name(face->style_name)};
}

}  // namespace kerf::modeling
