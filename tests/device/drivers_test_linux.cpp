// Drivers that keep only the specification's promises, or not even those.
#include <nlohmann/json.hpp>

#include "io/image/images.hpp"
#include "render/tuning.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// kerf meets the driver for the first time, behind the shim of `failing_driver.cpp`.
class PoorDriver : public testing::Test {
 protected:
  static Finished run(const std::vector<std::string>& words) {
    auto variables = failing_driver();
    variables.push_back("XDG_CACHE_HOME=" + (scratch() / "cache").string());
    return run_kerf(words, variables);
  }

  /// At a unit sphere, 4 away.
  static Finished cast_at_ball() {
    const std::vector rays{ray({0, 0, 5}, -kZ)};
    return run({"cast", ball(), "--rays", write_scratch("rays", bytes_of<Ray>(rays)), "-o", scratch() / "hits",
                "--build-options", "-DINLINE_PTX=0"});
  }

  static float hit() { return *reinterpret_cast<const float*>(read_file(scratch() / "hits").data()); }
  static std::string ball() {
    return write_scratch("ball.json",
                         scene_text(R"({"type": "sphere", "radius": 1, "spin": {"degrees_per_second": 1}})"));
  }
};

TEST_F(PoorDriver, ImpreciseNativeFunctionIsReplacedAndThatIsSaidOnce) {
  write_scratch("fail.prelude", "#undef native_sqrt\n#define native_sqrt(x) (1.001f * sqrt(x))\n");
  EXPECT_THAT(cast_at_ball().err,
              AllOf(HasSubstr("sqrt is off by 1e-03"), HasSubstr("precise forms"), Not(HasSubstr("WRONG"))));
  EXPECT_NEAR(hit(), 4, 2e-6);
  EXPECT_THAT(cast_at_ball().err, Not(HasSubstr("precise forms")));
  EXPECT_NEAR(hit(), 4, 2e-6);
  EXPECT_THAT(run({"devices"}).out, HasSubstr("sqrt is off by 1e-03"));
}

TEST_F(PoorDriver, WrongAnswerThatNoFallbackMendsIsSaidEveryTime) {
  write_scratch("fail.prelude",
                "#undef native_sqrt\n#undef sqrt\n#define sqrt(x) (1.001f / rsqrt(x))\n#define native_sqrt sqrt\n");
  for (int i = 0; i < 2; ++i)
    EXPECT_THAT(cast_at_ball().err, AllOf(HasSubstr("MAY BE WRONG"), HasSubstr("distance to a sphere")));
}

TEST_F(PoorDriver, EmulatedFmaIsAvoided) {
  write_scratch(
      "fail.prelude",
      "#undef fma\n#define fma(a, b, c) ((a) * (b) + (c) + 1e-30f * tan(atan2(tan(a), 1 + fabs(a))) * (c))\n");
  EXPECT_THAT(cast_at_ball().err, HasSubstr("fma is emulated"));
  EXPECT_NEAR(hit(), 4, 2e-6);
}

TEST_F(PoorDriver, RefusedKernelCostsOneProbe) {
  write_scratch("fail.prelude", "#if TRIPLES\n#error no vload3 here\n#endif\n");
  const auto probed = run({"probe", "loads", "--json"});
  EXPECT_EQ(probed.status, 0);
  EXPECT_THAT(probed.err, HasSubstr("the probe loads.float3 was not run"));
  const auto probes = nlohmann::json::parse(probed.out).at("probes");
  EXPECT_GE(probes.size(), 4);
  for (const auto& probe : probes) {
    const bool is_refused = probe.at("name").get<std::string>().ends_with('3');
    EXPECT_EQ(probe.at("valid"), !is_refused) << probe;
    EXPECT_EQ(probe.contains("refusal"), is_refused) << probe;
  }
  EXPECT_EQ(run({"probe", "loads.float3"}).status, 1);
}

TEST_F(PoorDriver, TinyWorkGroupsGiveTheSameResults) {
  const auto picture = [&](const std::string& name) {
    const auto rendered = run({"render", ball(), "--size", "40x40", "--spp", "2", "--denoise", "-o", scratch() / name});
    EXPECT_EQ(rendered.status, 0) << rendered.err;
    return read_file(scratch() / name);
  };
  write_scratch("fail.small", "");
  const auto small = picture("small.png");
  EXPECT_EQ(cast_at_ball().status, 0);
  EXPECT_NEAR(hit(), 4, 2e-6);
  EXPECT_EQ(run({"photons", ball(), "--from", "0,0,5", "--along", "0,0,-1", "--count", "9"}).status, 0);
  const auto probed = run({"probe", "scan", "flops", "image.buffer"});
  EXPECT_EQ(probed.status, 0);
  EXPECT_THAT(probed.out, Not(HasSubstr("REFUSED")));
  std::filesystem::remove(scratch() / "fail.small");
  EXPECT_TRUE(small == picture("usual.png"));
}

TEST_F(PoorDriver, WithoutProfilingTheHostsClockTimesLaunches) {
  write_scratch("fail.untimed", "");
  const auto probed = run({"probe", "bandwidth", "--json"});
  EXPECT_THAT(probed.err, HasSubstr("by the host's clock"));
  // No memory moves 100 TB/s, and a time of zero would give more.
  EXPECT_THAT(nlohmann::json::parse(probed.out).at("probes").at(0).at("value").get<double>(),
              AllOf(testing::Gt(0), testing::Lt(1e5)));
}

TEST(Tuning, StoredOneThatFailsNamesItself) {
  const auto scene = scene_of(R"({"type": "sphere", "radius": 1})");
  const auto usual = default_tuning(pick_device());
  std::array broken{usual, usual};
  broken[0].local_size = {999, 999};
  broken[1].build.options = "-DPATIENCE=!";
  for (const auto& tuning : broken) {
    const auto file = store_tuning(pick_device(), tuning);
    EXPECT_THAT(error_of([&] {
                  render(*scene, {.size = {8, 8}, .mode = Mode::preview});
                }),
                AllOf(HasSubstr(file.string()), HasSubstr("--untuned")));
    EXPECT_EQ(error_of([&] {
                render(*scene, {.size = {8, 8}, .mode = Mode::preview, .device = {.tuned = false}});
              }),
              "no error");
  }
}

}  // namespace
}  // namespace kerf::test
