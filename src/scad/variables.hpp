// The Customizer's parameters: top-level variables that are set to literals, and what the comments say of them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerf::scad {

struct Variable {
  struct Slider {
    double low, step, high;  ///< A step of 0 is any.
  };
  struct Choice {
    std::string value, label;
  };

  std::string name;
  std::string value;  ///< As a literal, like that of a choice.
  std::string help;
  std::string group;
  std::optional<Slider> slider;
  std::vector<Choice> choices;
  double step = 0;  ///< Of a number with no slider. For a string, its greatest length.
  bool is_shown =
      true;  ///< False in the group "Hidden" and after the first brace or module. A preset may still set it.
};

/// Those of a `.scad` text, as far as it can be read.
std::vector<Variable> variables_of(std::string_view source);

/// One for a number, several for a vector of numbers, and none for any other literal.
std::vector<double> numbers_in(std::string_view literal);
/// What a string literal stands for.
std::optional<std::string> string_in(std::string_view literal);

}  // namespace kerf::scad
