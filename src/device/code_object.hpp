#pragma once

#include <string_view>

#include "device/facts.hpp"

namespace kerf {

/// Notes registers, spills, scratch and the wavefront's width, from the metadata of the AMDGPU code object (version 3
/// or later) in a program's binary. Any other binary adds nothing.
void read_code_object(std::string_view binary, ProgramFacts& facts);

}  // namespace kerf
