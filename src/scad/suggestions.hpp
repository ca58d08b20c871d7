// The names that a misspelled one may stand for.
#pragma once

#include "scad/frame.hpp"

namespace kerf::scad {

// Each is `; did you mean "cube"?`, or empty if no name that `frame` sees is close.
std::string suggest_variable(Symbol name, Frame& frame);
std::string suggest_function(Symbol name, Frame& frame);
std::string suggest_module(Symbol name, Frame& frame);

std::string suggest_parameter(Symbol name, std::span<const Expression> parameters);

}  // namespace kerf::scad
