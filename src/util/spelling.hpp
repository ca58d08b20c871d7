#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kerf {

/// `; did you mean "glass"?`, or nothing if none of `known` is close.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& known);

/// `unknown material "glas"; did you mean "glass"?`, or the choices where none is close.
std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& known);

/// A name for a file: the letters and digits of a text, with a hyphen for each gap.
std::string slug(const std::string& text);

}  // namespace kerf
