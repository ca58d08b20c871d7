// The layout is that of LLVM's "User Guide for AMDGPU Backend": an ELF note that holds a MessagePack map.
#include "device/code_object.hpp"

#include <array>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>

namespace kerf {
namespace {

constexpr std::uint32_t kMetadataNoteType = 32;
constexpr std::string_view kNoteOwner("AMDGPU\0\0", 8);

/// A driver may wrap the code object in a container of its own, so the note is found by its header, not by ELF's
/// tables.
nlohmann::json find_metadata(std::string_view binary) {
  std::array<std::uint32_t, 3> header{};  // The sizes of the owner and of the contents, and the type.
  for (size_t at = binary.find(kNoteOwner, sizeof header); at != std::string_view::npos;
       at = binary.find(kNoteOwner, at + 1)) {
    std::memcpy(header.data(), &binary[at - sizeof header], sizeof header);
    if (header[2] == kMetadataNoteType)
      return nlohmann::json::from_msgpack(binary.substr(at + kNoteOwner.size(), header[1]), false, false);
  }
  return {};
}

}  // namespace

void read_code_object(std::string_view binary, ProgramFacts& facts) {
  const auto metadata = find_metadata(binary);
  if (!metadata.contains("amdhsa.kernels")) return;
  // Such as "amdgcn-amd-amdhsa--gfx90a:xnack-".
  const auto triple = metadata.value("amdhsa.target", "");
  const size_t processor = triple.find("gfx");
  for (const auto& entry : metadata["amdhsa.kernels"]) {
    const auto number = [&](const char* key, int scale = 1) {
      return entry.contains(key) ? std::optional(scale * entry[key].get<int>()) : std::nullopt;
    };
    auto& kernel = facts[entry.value(".name", "")];
    kernel.registers = number(".vgpr_count");
    kernel.scalar_registers = number(".sgpr_count");
    kernel.spill_bytes = number(".vgpr_spill_count", 4);
    kernel.private_bytes = number(".private_segment_fixed_size");
    kernel.local_bytes = number(".group_segment_fixed_size");
    kernel.lanes = number(".wavefront_size");
    if (processor != std::string::npos) kernel.target = triple.substr(processor, triple.find(':') - processor);
  }
}

}  // namespace kerf
