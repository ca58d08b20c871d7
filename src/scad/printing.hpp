// Values and expressions as text, in the forms that `echo` and `str` give.
#pragma once

#include <string>

#include "scad/syntax.hpp"

namespace kerf::scad {

/// Numbers have six digits. Strings are in quotes, and not escaped.
std::string to_text(const Value& value);
/// The same, but a string that is not in a list has no quotes.
std::string to_plain_text(const Value& value);

/// Its start, for a message.
inline std::string excerpt_of(const Value& value) { return to_text(value).substr(0, 60); }

std::string to_text(const Expression& expression);

/// A string literal that reads back as the text.
std::string string_literal(std::string_view text);

}  // namespace kerf::scad
