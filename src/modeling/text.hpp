// Text as outlines: Fontconfig finds the font, HarfBuzz shapes the text, and FreeType has the glyphs.
#pragma once

#include <filesystem>
#include <string>

#include "scene/mesh.hpp"

namespace kerf::modeling {

/// As the parameters of OpenSCAD's `text`. An empty direction or script is guessed.
struct TextStyle {
  double size, spacing;
  std::string font, direction, language, script, halign, valign;
  double position_scale = 1;     ///< Of the glyphs' positions, relative to their outlines.
  bool aligns_by_glyphs = true;  ///< Else the baseline counts too, and a column of text is aligned like a row.
};

struct TextMetrics {
  glm::dvec2 low{0}, high{0};  ///< Of the glyphs' boxes, before they are aligned.
  glm::dvec2 offset{0};        ///< What the alignment adds.
  glm::dvec2 advance{0};
};

struct FontMetrics {
  glm::dvec2 nominal, greatest;  ///< Each is an ascent and a descent.
  double interline;
  std::string family, style;
};

/// Makes a font available by its name, for the rest of the process.
void add_font_file(const std::filesystem::path& file);

// These throw if the system has no font at all.
/// To be filled by the nonzero rule. Each curve has that many segments.
std::vector<Outline> text_outlines(const std::string& text, const TextStyle& style, int segments);
TextMetrics measure_text(const std::string& text, const TextStyle& style);
FontMetrics measure_font(const TextStyle& style);

}  // namespace kerf::modeling
