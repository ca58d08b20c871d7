#pragma once

#include <string>
#include <vector>

#include "kerf/node.hpp"

namespace kerf {

struct PlacedText {
  SourceSpan place;  ///< Its file is null if there is none.
  std::string text;
};

/// Takes apart the "file:line:column: text" of an `Error` or a `Message`.
PlacedText split_place(const std::string& message);

struct TracedError {
  PlacedText cause;
  /// Its indented lines, such as the calls that led to it. Each may start with a place, or end in ", at" and one.
  std::vector<PlacedText> notes;
};

TracedError split_error(const std::string& message);

}  // namespace kerf
