// The small languages within SVG's attributes.
#pragma once

#include <optional>

#include "io/drawing/drawing.hpp"
#include "io/xml.hpp"

namespace kerf::drawings {

/// It costs only the element that has it.
struct SvgError : Error {
  using Error::Error;
};

/// Reads numbers and names, between which blanks and commas are needed only where they would run together.
class SvgScanner {
 public:
  explicit SvgScanner(std::string_view text) : rest_(text) { advance(0); }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool at_number() const { return rest_.substr(0, 1).find_first_of("0123456789+-.") == 0; }

  /// Whether that text came next.
  bool accept(std::string_view text);
  // These throw `SvgError` if something else comes next.
  char character(std::string_view choices, std::string_view expected);
  double number();
  glm::dvec2 point();

 private:
  void advance(size_t count);
  [[noreturn]] void reject(std::string_view expected) const;

  std::string_view rest_;
};

struct SvgLength {
  double value;
  std::string_view unit;

  /// None for a percentage, or a unit that depends on the font. A bare number is in pixels, of which an inch has 96.
  [[nodiscard]] std::optional<double> pixels() const;
};

/// None if the attribute is missing, or does not start with a number.
std::optional<SvgLength> parse_length(std::string_view text);
/// An attribute in user units; 0 if it is missing.
double user_length(pugi::xml_node element, std::string_view attribute);
glm::dmat3 parse_transform(std::string_view text);

/// From the element's `style`, or else its attribute of that name. As in OpenSCAD, it is neither inherited nor sought
/// in a style sheet.
std::string_view property_of(pugi::xml_node element, std::string_view name);

}  // namespace kerf::drawings
