// Lexical addressing: each name is bound to a frame and a slot once, so that evaluating it needs no search.
#pragma once

#include "scad/syntax.hpp"

namespace kerf::scad {

/// Throws if a list comprehension stands outside a list.
void resolve_names(Program& program);

/// For an expression that is evaluated in the program's top-level frame.
void resolve_names(Expression& expression, const Program& program);
void resolve_names(Module& module, const Program& program);

}  // namespace kerf::scad
