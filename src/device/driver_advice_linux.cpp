#include "device/os.hpp"

#include <fmt/core.h>

#include <array>
#include <fstream>
#include <set>
#include "util/os.hpp"
#include "util/packages.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

struct GpuMaker {
  std::string_view pci_vendor, name, driver;
  const char* package;
  std::string_view mesa_driver;    ///< For RUSTICL_ENABLE. Empty where rusticl is not what to use.
  std::pair<int, int> first_mesa;  ///< The first version whose rusticl has that driver.
};

constexpr std::array<GpuMaker, 3> kGpuMakers{
    {{"0x10de", "An NVIDIA", "NVIDIA's driver with its OpenCL library", "nvidia-opencl-icd", "", {}},
     {"0x1002", "An AMD", "ROCm's OpenCL runtime", "rocm-opencl-icd", "radeonsi", {23, 1}},
     {"0x8086", "An Intel", "Intel's compute runtime", "intel-opencl-icd", "iris", {22, 3}}}};

std::string first_word_of(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

/// AMD's and Intel's drivers list no device for a user who cannot open these.
std::string forbidden_node(const fs::path& root) {
  for (const auto& node : {root / "dev/kfd", root / "dev/dri/renderD128"}) {
    if (std::error_code ignored; fs::exists(node, ignored) && os::check_access(node, os::Access::write))
      return node.string();
  }
  return "";
}

bool has_rusticl(const fs::path& root) {
  std::error_code ignored;
  return fs::exists(root / "etc/OpenCL/vendors/rusticl.icd", ignored);
}

/// An older Mesa drives the card only through Clover, whose OpenCL 1.1 is of no use to kerf.
std::string mesa_advice(const GpuMaker& maker, const fs::path& root) {
  const auto offered = offered_version("mesa-opencl-icd", root);
  const bool is_too_old = offered && *offered < maker.first_mesa;
  const auto remedy = has_rusticl(root) && !is_too_old ? "for Mesa's driver, which is installed,"
                      : offered && !is_too_old         ? "install Mesa's rusticl (package mesa-opencl-icd) and"
                                                       : fmt::format("install the rusticl of Mesa {}.{} or later and",
                                                                     maker.first_mesa.first, maker.first_mesa.second);
  return fmt::format("{} set RUSTICL_ENABLE={}", remedy, maker.mesa_driver);
}

std::string advice_for(const GpuMaker& maker, const fs::path& root) {
  auto sentence = fmt::format("{} GPU is in this machine: install {}{}", maker.name, maker.driver,
                              package_hint(maker.package, root));
  if (maker.mesa_driver.empty()) return sentence + ", or start a container with --gpus all";
  sentence += ", or " + mesa_advice(maker, root);
  if (const auto node = forbidden_node(root); !node.empty())
    sentence += fmt::format(". You may not open {}: join the group \"render\", and log in again", node);
  return sentence;
}

}  // namespace

std::vector<std::string> driver_advice(const fs::path& root) {
  std::error_code ignored;
  std::set<std::string, std::less<>> vendors;
  for (const auto& device : fs::directory_iterator(root / "sys/bus/pci/devices", ignored)) {
    // Display controllers, and the processing accelerators of data centers.
    const auto kind = first_word_of(device.path() / "class");
    if (kind.starts_with("0x03") || kind.starts_with("0x12")) vendors.insert(first_word_of(device.path() / "vendor"));
  }
  std::vector<std::string> advice;
  for (const auto& maker : kGpuMakers) {
    if (vendors.contains(maker.pci_vendor)) advice.push_back(advice_for(maker, root));
  }
  if (advice.empty() && has_rusticl(root))
    advice.emplace_back(
        "Mesa's rusticl is installed, but lists no device unless it is named: for the CPU, set "
        "RUSTICL_ENABLE=llvmpipe");
  return advice;
}

std::string advice_for_no_device(const fs::path& root) {
  std::string lines;
  for (const auto& sentence : driver_advice(root)) lines += "\n" + sentence;
  if (lines.empty()) lines = "\nA GPU needs its maker's OpenCL driver";
  lines += "\nTo run on the CPU, install PoCL" + package_hint("pocl-opencl-icd", root);
  if (!has_opencl())
    lines += "\nEach driver needs libOpenCL.so.1, which is missing too" + package_hint("ocl-icd-libopencl1", root);
  return lines;
}

}  // namespace kerf
