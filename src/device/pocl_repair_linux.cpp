// PoCL 6 gives LLVM its passes as a text. From LLVM 18 on, a bare "instcombine" there turns on a check that is meant
// for LLVM's own tests, and ends the process with "Instruction Combining did not reach a fixpoint". Debian 13 ships
// that pair. No option turns the check off, and which kernels fail it depends on a scene's features in no way that
// their source could avoid. So PoCL's call of LLVM's parser is routed through a function that asks for
// "instcombine<no-verify-fixpoint>", as PoCL 7 does itself.
#include "device/os.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <span>

namespace kerf {
namespace {

/// `Error PassBuilder::parsePassPipeline(ModulePassManager&, StringRef)`, with types that are passed as LLVM's are.
constexpr const char* kParserSymbol =
    "_ZN4llvm11PassBuilder17parsePassPipelineERNS_11PassManagerINS_6ModuleENS_15AnalysisManagerIS2_JEEEJEEENS_"
    "9StringRefE";
struct LlvmError {
  ~LlvmError() {}  // Not trivial, so that it is returned in memory.
  void* payload;
};
struct LlvmStringRef {
  const char* data;
  size_t size;
};
using PipelineParser = LlvmError(void* builder, void* passes, LlvmStringRef text);

PipelineParser* llvm_parser = nullptr;

LlvmError parse_without_fixpoint_check(void* builder, void* passes, LlvmStringRef text) {
  constexpr std::string_view kPass = "instcombine";
  std::string mended(text.data, text.size);
  if (const size_t at = mended.find(kPass); at != std::string::npos && mended[at + kPass.size()] != '<')
    mended.insert(at + kPass.size(), "<no-verify-fixpoint>");
  return llvm_parser(builder, passes, {mended.data(), mended.size()});
}

/// An address in the library's dynamic section, or for a tag of a size that size.
template <class T>
T dynamic_entry(const link_map& library, ElfW(Sxword) tag) {
  const auto* entry = library.l_ld;
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
  return std::bit_cast<T>(entry->d_un.d_ptr);
}

/// The slot of the global offset table through which the library calls a function of another, or null.
void** import_slot(const link_map& library, std::string_view symbol) {
  if (dynamic_entry<size_t>(library, DT_PLTREL) != DT_RELA) return nullptr;
  const auto* symbols = dynamic_entry<const Elf64_Sym*>(library, DT_SYMTAB);
  const auto* names = dynamic_entry<const char*>(library, DT_STRTAB);
  const std::span imports(dynamic_entry<const Elf64_Rela*>(library, DT_JMPREL),
                          dynamic_entry<size_t>(library, DT_PLTRELSZ) / sizeof(Elf64_Rela));
  for (const auto& each : imports) {
    if (symbol == names + symbols[ELF64_R_SYM(each.r_info)].st_name)
      return std::bit_cast<void**>(library.l_addr + each.r_offset);
  }
  return nullptr;
}

}  // namespace

void repair_driver(const cl::Platform& platform) {
  const auto version = platform.getInfo<CL_PLATFORM_VERSION>();
  const auto says = [&](const char* words) { return version.find(words) != std::string::npos; };
  if (!says("PoCL 6.") || !(says("LLVM 18.") || says("LLVM 19."))) return;
  void* pocl = dlopen("libpocl.so.2", RTLD_LAZY | RTLD_NOLOAD);
  link_map* library = nullptr;
  if (pocl == nullptr || dlinfo(pocl, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0) return;
  void** slot = import_slot(*library, kParserSymbol);
  if (slot == nullptr) return;
  const auto page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  void* page = std::bit_cast<void*>(std::bit_cast<std::uintptr_t>(slot) & ~(page_bytes - 1));
  if (mprotect(page, page_bytes, PROT_READ | PROT_WRITE) != 0) return;
  llvm_parser = reinterpret_cast<PipelineParser*>(dlsym(pocl, kParserSymbol));
  *slot = reinterpret_cast<void*>(parse_without_fixpoint_check);
}

}  // namespace kerf
