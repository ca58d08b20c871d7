#define NOMINMAX
#include <windows.h>

#include <array>
#include <set>

#include "device/os.hpp"

namespace kerf {
namespace {

struct GpuMaker {
  std::string_view pci_vendor, advice;
};

constexpr std::array<GpuMaker, 3> kGpuMakers{
    {{"VEN_10DE", "An NVIDIA GPU is in this machine: install NVIDIA's graphics driver, from nvidia.com"},
     {"VEN_1002", "An AMD GPU is in this machine: install AMD's graphics driver, from amd.com"},
     {"VEN_8086", "An Intel GPU is in this machine: install Intel's graphics driver, from intel.com"}}};

}  // namespace

void* find_opencl_function(const char* name) {
  // Graphics drivers put it there. One beside a model must not be run.
  static const HMODULE library = LoadLibraryExW(L"OpenCL.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return library != nullptr ? reinterpret_cast<void*>(GetProcAddress(library, name)) : nullptr;
}

void repair_driver(const cl::Platform& /*platform*/) {}

std::vector<std::string> driver_advice(const std::filesystem::path& /*root*/) {
  std::set<std::string> advice;
  DISPLAY_DEVICEA adapter{.cb = sizeof adapter};
  for (DWORD index = 0; EnumDisplayDevicesA(nullptr, index, &adapter, 0); ++index) {
    for (const auto& maker : kGpuMakers) {
      if (std::string_view(adapter.DeviceID).find(maker.pci_vendor) != std::string::npos) advice.emplace(maker.advice);
    }
  }
  return {advice.begin(), advice.end()};
}

std::string advice_for_no_device(const std::filesystem::path& root) {
  std::string lines;
  for (const auto& sentence : driver_advice(root)) lines += "\n" + sentence;
  if (lines.empty()) lines = "\nA GPU needs the graphics driver of its maker, NVIDIA, AMD or Intel, which has OpenCL";
  return lines + "\nTo run on the CPU, install Intel's CPU Runtime for OpenCL";
}

}  // namespace kerf
