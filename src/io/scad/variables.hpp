#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerf::scad {

/// A top-level variable that is set to a literal, with what its comments say to OpenSCAD's Customizer.
struct Variable {
  struct Slider {
    double low, step, high;  ///< A step of 0 is any.
  };
  struct Choice {
    std::string value, label;
  };

  std::string name;
  std::string value;  ///< As written, like that of a choice.
  std::string help;
  std::optional<Slider> slider;
  std::vector<Choice> choices;
};

/// Those of a `.scad` text, less the ones in its group "Hidden".
std::vector<Variable> variables_of(std::string_view source);

/// One for a number, several for a vector of numbers, and none for any other literal.
std::vector<double> numbers_in(std::string_view literal);

}  // namespace kerf::scad
