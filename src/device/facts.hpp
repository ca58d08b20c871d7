#pragma once

#include <map>
#include <optional>
#include <string>

namespace kerf {

/// The compiled code's global loads or stores, counted by their width in bytes.
using Widths = std::map<int, int>;

struct KernelOccupancy {
  double fraction = 0;  ///< Resident work-items, as a fraction of a compute unit's maximum.
  std::string limit;    ///< "registers", "work-groups", "local memory", "local size" or "nothing".
};

/// What one compute unit holds at once: an SM on NVIDIA, a CU or WGP on AMD, a subslice or Xe-core on Intel.
struct ComputeUnit {
  int waves = 0;  ///< Warps, wavefronts or hardware threads.
  int groups = 0;
  int local_bytes = 0;
};

/// What a driver reports about a compiled kernel. The rest is unset.
struct KernelFacts {
  std::optional<int> registers;    ///< NVIDIA's and AMD's (VGPRs) are of a work-item; Intel's (GRFs) of a thread.
  std::optional<int> spill_bytes;  ///< NVIDIA: stored, summed over the code. AMD and Intel: the size of the spill area.
  std::optional<int> private_bytes;  ///< Of a work-item, outside registers.
  std::optional<int> local_bytes;
  std::optional<int> address_bits;
  std::optional<int> lanes;  ///< Work-items that run in lockstep.
  std::optional<std::string> target;
  std::optional<Widths> loads, stores;
  std::optional<KernelOccupancy> occupancy;
  std::optional<int> scalar_registers;  ///< AMD's SGPRs.
  std::optional<ComputeUnit> unit;      ///< If the driver reports it. Otherwise it is derived from the target.
};

using ProgramFacts = std::map<std::string, KernelFacts>;

}  // namespace kerf
