// Two devices of PoCL pose as graphics cards, behind the shim of `failing_driver.cpp`. A card's units and lanes are
// those of its maker's data sheet.
#include <nlohmann/json.hpp>

#include "device/opencl.hpp"
#include "render/tuning.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class PosingDevices : public testing::Test {
 protected:
  template <class T>
  static void answer(int device, cl_device_info query, const T& value) {
    write_scratch(fmt::format("fail.{}.{}", device, query), bytes_of<T>({&value, 1}));
  }
  static void answer_text(int device, cl_device_info query, const std::string& text) {
    write_scratch(fmt::format("fail.{}.{}", device, query), text + '\0');
  }

  static void pose_as_gpu(int device, cl_uint units = 32, cl_uint megahertz = 1000, const std::string& extension = "") {
    answer<cl_device_type>(device, CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
    answer<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY, CL_FALSE);
    answer(device, CL_DEVICE_MAX_COMPUTE_UNITS, units);
    answer(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz);
    answer_text(device, CL_DEVICE_EXTENSIONS, "cl_khr_icd " + extension);
  }
  static void pose_as_nvidia(int device, cl_uint sms, cl_uint megahertz, cl_uint major, cl_uint minor) {
    pose_as_gpu(device, sms, megahertz, "cl_nv_device_attribute_query");
    answer(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, major);
    answer(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, minor);
  }
  static void pose_as_intel(int device, cl_uint eus, cl_uint megahertz, size_t narrowest_sub_group) {
    pose_as_gpu(device, eus, megahertz, "cl_intel_required_subgroup_size");
    answer(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, std::array<size_t, 2>{narrowest_sub_group, 32});
  }
  static void pose_as_amd(int device, cl_uint units, cl_uint megahertz, cl_uint simd_width, const std::string& board) {
    pose_as_gpu(device, units, megahertz, "cl_amd_device_attribute_query");
    answer<cl_uint>(device, CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD, 4);
    answer(device, CL_DEVICE_SIMD_WIDTH_AMD, simd_width);
    answer_text(device, CL_DEVICE_BOARD_NAME_AMD, board);
  }
  static void pose_as_clover(int device) {
    pose_as_gpu(device);
    answer_text(device, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.1 ");
  }

  static Finished run(const Words& words) {
    auto variables = two_cpus();
    std::ranges::copy(failing_driver(), std::back_inserter(variables));
    return run_kerf(words, variables);
  }
  static nlohmann::json listed() { return nlohmann::json::parse(run({"devices", "--json"}).out).at("devices"); }

  /// At a unit sphere, 4 away.
  static Finished cast_at_ball(const std::string& choice = "", size_t count = 1) {
    const std::vector rays(count, ray({0, 0, 5}, -kZ));
    return run({"cast", write_scratch("ball.json", scene_text(R"({"type": "sphere", "radius": 1})")), "--rays",
                write_scratch("rays", bytes_of<Ray>(rays)), "-o", scratch() / "hits", "--device", choice});
  }
  static float last_hit() {
    const auto hits = read_file(scratch() / "hits");
    return reinterpret_cast<const float*>(hits.data() + hits.size())[-1];
  }
};

TEST_F(PosingDevices, GpuWithOpenCl11IsSkippedAndThatIsSaid) {
  pose_as_clover(0);
  for (const char* choice : {"", "all"}) {
    const auto cast = cast_at_ball(choice);
    ASSERT_EQ(cast.status, 0) << cast.err;
    EXPECT_THAT(cast.err, AllOf(HasSubstr("cannot use device 0"), HasSubstr("OpenCL C 1.1")));
    EXPECT_NEAR(last_hit(), 4, 2e-6);
  }
  EXPECT_THAT(cast_at_ball("cpu").err, Not(HasSubstr("cannot use")));
  for (const char* choice : {"0", "gpu"})
    EXPECT_THAT(cast_at_ball(choice).err, AllOf(HasSubstr("no usable device"), HasSubstr("OpenCL C 1.1")));
  const auto devices = listed();
  EXPECT_EQ(devices[0]["usable"], false);
  EXPECT_EQ(devices[1]["default"], true);
}

TEST_F(PosingDevices, WithNoneUsableTheErrorHasEachReason) {
  pose_as_clover(0);
  answer<cl_bool>(1, CL_DEVICE_COMPILER_AVAILABLE, CL_FALSE);
  const auto cast = cast_at_ball();
  EXPECT_EQ(cast.status, 1);
  EXPECT_THAT(cast.err, AllOf(HasSubstr("OpenCL C 1.1"), HasSubstr("no compiler"), HasSubstr("To run on the CPU")));
}

TEST_F(PosingDevices, GpuWhoseCompilerFailsIsSkippedUntilItIsMended) {
  os::set_environment("XDG_CACHE_HOME", (scratch() / "cache").string());
  pose_as_gpu(0);
  const auto fault = write_scratch("fail.unbuilt", "");
  const auto devices = listed();
  EXPECT_THAT(devices[0]["notes"].dump(), HasSubstr("cannot build"));
  EXPECT_EQ(devices[1]["default"], true);
  std::filesystem::remove(fault);
  EXPECT_EQ(listed()[0]["default"], true);
}

TEST_F(PosingDevices, CardsRankByLanesAndNotByUnits) {
  const auto expect_second_is_default = [](int first_lanes, int second_lanes) {
    const auto devices = listed();
    EXPECT_EQ(devices[0]["lanes"], first_lanes);
    EXPECT_EQ(devices[1]["lanes"], second_lanes);
    EXPECT_EQ(devices[1]["default"], true);
  };
  pose_as_intel(0, 128, 2450, 8);     // Arc A380
  pose_as_nvidia(1, 68, 1710, 8, 6);  // RTX 3080
  expect_second_is_default(1024, 8704);
  pose_as_intel(0, 160, 2850, 16);  // Arc B580
  pose_as_amd(1, 40, 2250, 32, "RX 6900 XT");
  expect_second_is_default(2560, 5120);
  pose_as_amd(0, 64, 1546, 16, "RX Vega 64");
  expect_second_is_default(4096, 5120);
  pose_as_nvidia(0, 48, 1815, 7, 5);  // RTX 2080 Super
  expect_second_is_default(3072, 5120);
}

TEST_F(PosingDevices, FirstLaunchOfASmallGpuIsSmall) {
  // UHD Graphics 620 has 24 EUs. Its 192 lanes are one and a half SMs, each of which is given 131,072 rays.
  pose_as_intel(0, 24, 1100, 8);
  write_scratch("fail.watchdog", "200000");
  const auto cast = cast_at_ball("", 300'000);
  ASSERT_EQ(cast.status, 0) << cast.err;
  EXPECT_NEAR(last_hit(), 4, 2e-6);
}

TEST_F(PosingDevices, AmdCardIsListedWithItsBoard) {
  pose_as_amd(0, 48, 2500, 32, "Radeon RX 7900 XTX");
  EXPECT_EQ(listed()[0]["board"], "Radeon RX 7900 XTX");
}

TEST(Tuning, CardsOfOneInstructionSetEachHaveTheirOwn) {
  const DeviceInfo released{.type = DeviceType::gpu, .name = "gfx1100", .driver = "3614.0 (HSA1.1,LC)"};
  std::array cards{released, released, released};
  cards[0].board = "Radeon RX 7900 XTX";
  cards[1].board = cards[2].board = "AMD Radeon Graphics";
  cards[1].compute_units = 42;
  cards[2].compute_units = 40;
  // Earlier releases knew no board, and stored one tuning under this name.
  write_scratch("config/kerf/tuning/gfx1100-3614-0-hsa1-1-lc-.json",
                read_file(KERF_SOURCE_DIR "/tests/released/1ef9fbb/tuning.json"));
  store_tuning(cards[0], {.local_size = {16, 4}});
  store_tuning(cards[1], {.local_size = {32, 2}});
  EXPECT_EQ(tuning_for(cards[0], {}).local_size, (LocalSize{16, 4}));
  EXPECT_EQ(tuning_for(cards[1], {}).local_size, (LocalSize{32, 2}));
  EXPECT_EQ(tuning_for(cards[2], {}).local_size, (LocalSize{4, 2}));
}

}  // namespace
}  // namespace kerf::test
