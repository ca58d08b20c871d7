#pragma once

#include <string>

#include "device/facts.hpp"

namespace kerf {

/// Notes the target, the address width and the widths of loads and stores, from NVIDIA's assembly language.
void read_ptx(const std::string& ptx, ProgramFacts& facts);

/// Notes registers, spills and private memory, from what NVIDIA's assembler says with `-cl-nv-verbose`.
void read_assembler_log(const std::string& log, ProgramFacts& facts);

}  // namespace kerf
