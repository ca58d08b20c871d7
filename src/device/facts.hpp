#pragma once

#include <map>
#include <optional>
#include <string>

namespace kerf {

/// How many instructions of the compiled code move so many bytes at once, to or from global memory.
using Widths = std::map<int, int>;

struct Occupancy {
  double share = 0;   ///< Of the work-items that a compute unit could hold.
  std::string limit;  ///< "registers", "work-groups", "local memory", "local size" or "nothing".
};

/// What a driver tells of a compiled kernel. What it does not tell is unset.
struct KernelFacts {
  std::optional<int> registers;
  std::optional<int> spill_bytes;    ///< Stored, summed over the code.
  std::optional<int> private_bytes;  ///< Of a work-item, outside registers.
  std::optional<int> local_bytes;
  std::optional<int> address_bits;
  std::optional<int> lanes;  ///< Work-items that run in lockstep.
  std::optional<std::string> target;
  std::optional<Widths> loads, stores;
  std::optional<Occupancy> occupancy;
};

using ProgramFacts = std::map<std::string, KernelFacts>;

}  // namespace kerf
