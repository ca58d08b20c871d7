#pragma once

#include "scad/token_stream.hpp"

namespace kerf::scad {

/// Parses a `.scad` or `.csg` text. Throws with file, line and column if it is malformed or past a limit.
Program parse(SourceText source, Dialect dialect, const IncludeReader& read_include, const std::stop_token& stop);

/// The same for a text that includes nothing.
inline Program parse_alone(SourceText source, Dialect dialect, const std::stop_token& stop = {}) {
  return parse(
      std::move(source), dialect, [](auto&&... /*name*/) { return std::nullopt; }, stop);
}

// These parse and resolve a definition of the program's top level that was skipped.
void complete(Expression& function, Program& program);
void complete(Module& module, Program& program);

}  // namespace kerf::scad
