#include "device/driver_advice.hpp"

#include <fmt/core.h>

#include <array>
#include <fstream>
#include <set>
#include "util/os.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

struct GpuMaker {
  std::string_view pci_vendor, name, packages;
  std::string_view mesa_driver;  ///< For RUSTICL_ENABLE. Empty where rusticl is not what to use.
};

constexpr std::array<GpuMaker, 3> kGpuMakers{
    {{"0x10de", "An NVIDIA",
      "NVIDIA's driver with its OpenCL library (nvidia-opencl-icd on Debian, nvidia-driver-NNN on Ubuntu; "
      "start a container with --gpus all)",
      ""},
     {"0x1002", "An AMD", "ROCm's OpenCL runtime (rocm-opencl-icd, or AMD's rocm-opencl-runtime)", "radeonsi"},
     {"0x8086", "An Intel", "intel-opencl-icd", "iris"}}};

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

}  // namespace

std::vector<std::string> driver_advice(const fs::path& root) {
  std::error_code ignored;
  std::set<std::string, std::less<>> vendors;
  for (const auto& device : fs::directory_iterator(root / "sys/bus/pci/devices", ignored)) {
    // Display controllers, and the processing accelerators of data centers.
    const auto kind = first_word_of(device.path() / "class");
    if (kind.starts_with("0x03") || kind.starts_with("0x12")) vendors.insert(first_word_of(device.path() / "vendor"));
  }
  const bool has_rusticl = fs::exists(root / "etc/OpenCL/vendors/rusticl.icd", ignored);
  std::vector<std::string> advice;
  for (const auto& [vendor, name, packages, mesa_driver] : kGpuMakers) {
    if (!vendors.contains(vendor)) continue;
    auto& sentence = advice.emplace_back(fmt::format("{} GPU is in this machine: install {}", name, packages));
    if (mesa_driver.empty()) continue;
    sentence += fmt::format(
        ", or {} RUSTICL_ENABLE={}",
        has_rusticl ? "for Mesa's driver, which is installed, set" : "install mesa-opencl-icd and set", mesa_driver);
    if (const auto node = forbidden_node(root); !node.empty())
      sentence += fmt::format(". You may not open {}: join the group \"render\", and log in again", node);
  }
  if (advice.empty() && has_rusticl)
    advice.emplace_back(
        "Mesa's rusticl is installed, but lists no device unless it is named: for the CPU, set "
        "RUSTICL_ENABLE=llvmpipe");
  return advice;
}

}  // namespace kerf
