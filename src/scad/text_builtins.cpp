// `text`, and the snapshots' `textmetrics` and `fontmetrics`.
#include "scad/builtins.hpp"

namespace kerf::scad {
namespace {

Parameters text_parameters(const Arguments& arguments) {
  arguments.require_snapshot_for({"em"});
  return {
      arguments, {"text", "size", "font"}, {"em", "spacing", "direction", "language", "script", "halign", "valign"}};
}

modeling::TextStyle style_of(const Parameters& given) {
  constexpr double kSizeOfEm = 0.72;
  if (given.string("font").find(":fontfeatures=") != std::string::npos)
    given.environment.require_snapshot(given.location, "has no font features");
  const Rules& rules = given.environment.rules;
  if (given["em"].is_number()) given.ignore("size", "only one of it and em");
  return {.size = given["em"].is_number() ? given["em"].number() * kSizeOfEm : given["size"].number_or(10),
          .spacing = given["spacing"].number_or(1),
          .font = given.string("font"),
          .direction = given.string("direction"),
          .language = given.string("language", "en"),
          .script = given.string("script"),
          .halign = given.string("halign", rules.aligns_by_glyphs ? "default" : "left"),
          .valign = given.string("valign", "baseline"),
          .position_scale = rules.glyph_position_scale,
          .aligns_by_glyphs = rules.aligns_by_glyphs};
}

Value textmetrics(const Arguments& arguments) {
  const auto given = text_parameters(arguments);
  const auto metrics = modeling::measure_text(given.string("text"), style_of(given));
  return Value(Members{{"position", Value::list(metrics.low + metrics.offset)},
                       {"size", Value::list(metrics.high - metrics.low)},
                       {"ascent", metrics.high.y},
                       {"descent", metrics.low.y},
                       {"offset", Value::list(metrics.offset)},
                       {"advance", Value::list(metrics.advance)}});
}

Value fontmetrics(const Arguments& arguments) {
  const auto metrics = modeling::measure_font(style_of(Parameters(arguments, {"size", "font"}, {"em"})));
  const auto extent = [](const glm::dvec2& pair) { return Value(Members{{"ascent", pair[0]}, {"descent", pair[1]}}); };
  return Value(Members{{"nominal", extent(metrics.nominal)},
                       {"max", extent(metrics.greatest)},
                       {"interline", metrics.interline},
                       {"font", Value(Members{{"family", Value(metrics.family)}, {"style", Value(metrics.style)}})}});
}

}  // namespace

Operation text_module(const Arguments& arguments, const Resolution& resolution) {
  const auto given = text_parameters(arguments);
  if (!given["text"].is_string()) given.ignore("text", "a string, such as str() makes");
  return op::Text{resolution, std::make_shared<modeling::TextStyle>(style_of(given)), given.string("text")};
}

const BuiltinTable<BuiltinFunction>& text_functions() {
  static const BuiltinTable<BuiltinFunction> table{{"textmetrics", of_snapshots<textmetrics>},
                                                   {"fontmetrics", of_snapshots<fontmetrics>}};
  return table;
}

}  // namespace kerf::scad
