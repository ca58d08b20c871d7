#include "io/drawing/svg/syntax.hpp"

#include <algorithm>
#include <charconv>

#include "scene/degrees.hpp"

namespace kerf::drawings {
namespace {

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kXmlBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kXmlBlanks) + 1);
}

glm::dmat3 parse_transform_function(SvgScanner& scanner) {
  const auto name = without_blanks(scanner.rest().substr(0, scanner.rest().find('(')));
  scanner.accept(name);
  scanner.character("(", "a transform");
  std::vector<double> n;
  while (!scanner.accept(")")) n.push_back(scanner.number());
  const size_t count = n.size();
  if (name == "matrix" && count == 6) return affine({n[0], n[1], n[2], n[3]}, {n[4], n[5]});
  if (name == "translate" && (count == 1 || count == 2)) return moving({n[0], count == 2 ? n[1] : 0});
  if (name == "scale" && (count == 1 || count == 2)) return scaling({n[0], n.back()});
  if (name == "rotate" && count == 1) return turning(n[0]);
  if (name == "rotate" && count == 3) return moving({n[1], n[2]}) * turning(n[0]) * moving({-n[1], -n[2]});
  if (name == "skewX" && count == 1) return affine({1, 0, tan_degrees(n[0]), 1});
  if (name == "skewY" && count == 1) return affine({1, tan_degrees(n[0]), 0, 1});
  throw SvgError(fmt::format("there is no transform \"{:.20}\" of {} numbers", name, count));
}

}  // namespace

void SvgScanner::advance(size_t count) {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" ,\t\r\n", count), rest_.size()));
}

void SvgScanner::reject(std::string_view expected) const {
  throw SvgError(at_end() ? fmt::format("expected {} at the end", expected)
                          : fmt::format("expected {}, found \"{:.20}\"", expected, rest_));
}

bool SvgScanner::accept(std::string_view text) {
  if (!rest_.starts_with(text)) return false;
  advance(text.size());
  return true;
}

char SvgScanner::character(std::string_view choices, std::string_view expected) {
  if (at_end() || choices.find(rest_[0]) == std::string_view::npos) reject(expected);
  const char found = rest_[0];
  advance(1);
  return found;
}

double SvgScanner::number() {
  double value = 0;
  const auto [end, error] = std::from_chars(rest_.begin() + (rest_.starts_with('+') ? 1 : 0), rest_.end(), value);
  if (error != std::errc() || !std::isfinite(value)) reject("a number");
  advance(end - rest_.begin());
  return value;
}

glm::dvec2 SvgScanner::point() {
  const double x = number();
  return {x, number()};
}

std::optional<double> SvgLength::pixels() const {
  static const std::map<std::string_view, double> per_inch{{"", 96},     {"px", 96}, {"in", 1}, {"cm", 2.54},
                                                           {"mm", 25.4}, {"pt", 72}, {"pc", 6}};
  return per_inch.contains(unit) ? std::optional(value * (96 / per_inch.at(unit))) : std::nullopt;
}

std::optional<SvgLength> parse_length(std::string_view text) {
  SvgScanner scanner(text);
  if (!scanner.at_number()) return std::nullopt;
  const double value = scanner.number();
  return SvgLength{value, without_blanks(scanner.rest())};
}

double user_length(pugi::xml_node element, std::string_view attribute) {
  const auto text = attribute_of(element, attribute);
  if (text.empty() || text == "auto") return 0;
  const auto length = parse_length(text);
  if (length && length->value == 0 && length->unit == "%") return 0;
  if (const auto pixels = length ? length->pixels() : std::nullopt) return *pixels;
  throw SvgError(fmt::format("{}=\"{:.20}\" is no absolute length", attribute, text));
}

glm::dmat3 parse_transform(std::string_view text) {
  glm::dmat3 matrix(1);
  SvgScanner scanner(text);
  scanner.accept("none");
  while (!scanner.at_end()) matrix *= parse_transform_function(scanner);
  return matrix;
}

std::string_view property_of(pugi::xml_node element, std::string_view name) {
  auto value = attribute_of(element, name);
  for (auto style = attribute_of(element, "style"); !style.empty();) {
    const auto declaration = style.substr(0, style.find(';'));
    style.remove_prefix(std::min(declaration.size() + 1, style.size()));
    const size_t colon = declaration.find(':');
    if (without_blanks(declaration.substr(0, colon)) == name) value = declaration.substr(colon + 1);
  }
  return without_blanks(value);
}

}  // namespace kerf::drawings
