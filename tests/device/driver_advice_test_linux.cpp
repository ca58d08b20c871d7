// The advice for a machine whose /sys, /etc and package lists are in the scratch folder.
#include "device/os.hpp"

#include <fmt/core.h>

#include <map>

#include "support/scratch.hpp"

namespace kerf::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class DriverAdvice : public testing::Test {
 protected:
  static void plug_in(const std::string& slot, const std::string& kind, const std::string& vendor) {
    write_scratch("sys/bus/pci/devices/" + slot + "/class", kind + '\n');
    write_scratch("sys/bus/pci/devices/" + slot + "/vendor", vendor + '\n');
  }

  /// apt then knows these packages, in these versions, and no other.
  static void offer(const std::map<std::string, std::string>& versions) {
    std::string status;
    for (const auto& [name, version] : versions)
      status +=
          fmt::format("Package: {}\nStatus: install ok installed\nArchitecture: all\nVersion: {}\n\n", name, version);
    write_scratch("var/lib/dpkg/status", status);
    std::filesystem::create_directories(scratch() / "var/lib/apt/lists");
    write_scratch("etc/apt/sources.list", "");
  }
};

TEST_F(DriverAdvice, IsForTheGpusThatAreInTheMachine) {
  plug_in("bridge", "0x060000", "0x8086");
  EXPECT_THAT(driver_advice(scratch()), testing::IsEmpty());
  plug_in("radeon", "0x030000", "0x1002");
  EXPECT_THAT(driver_advice(scratch()), ElementsAre(HasSubstr("ROCm")));
  write_scratch("etc/OpenCL/vendors/rusticl.icd", "");
  plug_in("tesla", "0x030200", "0x10de");
  plug_in("iris", "0x030000", "0x8086");
  EXPECT_THAT(driver_advice(scratch()),
              ElementsAre(HasSubstr("NVIDIA's driver"), HasSubstr("installed, set RUSTICL_ENABLE=radeonsi"),
                          HasSubstr("Intel's compute runtime")));
}

TEST_F(DriverAdvice, NamesOnlyPackagesThatTheSystemOffers) {
  plug_in("radeon", "0x030000", "0x1002");
  plug_in("iris", "0x030000", "0x8086");
  EXPECT_THAT(advice_for_no_device(scratch()), Not(HasSubstr("opencl-icd")));
  // As Debian 13 does.
  offer({{"mesa-opencl-icd", "25.0.7-2"}, {"rocm-opencl-icd", "5.7.1-6"}, {"pocl-opencl-icd", "6.0-6"}});
  EXPECT_THAT(driver_advice(scratch()),
              ElementsAre(AllOf(HasSubstr("rocm-opencl-icd"), HasSubstr("mesa-opencl-icd")),
                          AllOf(Not(HasSubstr("intel-opencl-icd")), HasSubstr("mesa-opencl-icd"))));
  EXPECT_THAT(advice_for_no_device(scratch()), HasSubstr("pocl-opencl-icd"));
}

TEST_F(DriverAdvice, LeavesOutAMesaThatHasOnlyCloverForTheCard) {
  plug_in("radeon", "0x030000", "0x1002");
  plug_in("iris", "0x030000", "0x8086");
  // As Debian 12 does.
  offer({{"mesa-opencl-icd", "22.3.6-1"}, {"intel-opencl-icd", "22.43.24595.41-1"}});
  EXPECT_THAT(driver_advice(scratch()),
              ElementsAre(AllOf(Not(HasSubstr("opencl-icd")), HasSubstr("Mesa 23.1 or later")),
                          AllOf(HasSubstr("intel-opencl-icd"), HasSubstr("mesa-opencl-icd"))));
}

}  // namespace
}  // namespace kerf::test
