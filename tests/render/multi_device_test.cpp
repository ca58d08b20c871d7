// Several devices that draw one frame.
#include <nlohmann/json.hpp>

#include "render/load_balancer.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

constexpr auto kShowcase = KERF_SOURCE_DIR "/scenes/showcase.json";

struct Pace {
  std::vector<RowRange> bands;
  double mean_ms = 0;
};

/// A thousand frames of 34 rows on devices of these speeds, in rows a millisecond. `weight` is the cost of a row.
Pace simulate(
    LoadBalancer& split, const std::vector<double>& speeds,
    const std::function<double(int)>& weight = [](int) { return 1; }) {
  Pace pace;
  for (int frame = 0; frame < 1000; ++frame) {
    pace.bands = split.bands(34);
    std::vector<double> times(speeds.size());
    std::vector<int> coverage(34);
    for (size_t i = 0; i < speeds.size(); ++i) {
      for (int row = pace.bands[i].first; row < pace.bands[i].end; ++row) {
        times[i] += weight(row) / speeds[i];
        ++coverage.at(row);
      }
    }
    EXPECT_THAT(coverage, testing::Each(1));
    split.record(times);
    pace.mean_ms += std::ranges::max(times) / 1000;
  }
  return pace;
}

TEST(LoadBalancer, FollowsTheDevicesSpeedsAsTheyChange) {
  LoadBalancer split(3);
  EXPECT_NEAR(simulate(split, {10, 5, 2}).mean_ms, 2, 0.1);
  const auto pace = simulate(split, {5, 11, 1});
  EXPECT_NEAR(pace.mean_ms, 2, 0.1);
  EXPECT_EQ(pace.bands[1].rows(), 22);
}

TEST(LoadBalancer, SlowHelperCostsLittleEvenIfItsFirstRowIsCheap) {
  for (const double slowness : {20, 40, 100, 300}) {
    LoadBalancer even(2);
    EXPECT_LT(simulate(even, {1, 1 / slowness}).mean_ms, 34 * 1.05) << slowness;
    LoadBalancer sky_on_top(2);
    EXPECT_LT(simulate(sky_on_top, {1, 1 / slowness}, [](int row) { return row < 2 ? 0.05 : 1; }).mean_ms, 32.1 * 1.05)
        << slowness;
  }
}

TEST(LoadBalancer, LeaderKeepsAPictureOfOneRow) {
  EXPECT_EQ(LoadBalancer(3).bands(1), (std::vector<RowRange>{{0, 1}, {0, 0}, {0, 0}}));
}

Finished on_two_cpus(const Words& words) {
  auto run = run_kerf(words, two_cpus());
  EXPECT_EQ(run.status, 0) << run.err;
  return run;
}

TEST(TwoDevices, DrawThePictureThatOneDraws) {
  const auto file_from = [](const std::string& devices, const std::string& name, Words words) {
    words.start_with({"render", kShowcase, "-o", scratch() / name, "--size", "50x333", "--spp", "24", "--time", "1",
                      "--device", devices});
    on_two_cpus(words);
    return read_file(scratch() / name);
  };
  const auto timeline = scratch() / "timeline.json";
  EXPECT_TRUE(file_from("0,1", "a.exr", {"--guides", "--timeline", timeline}) == file_from("0", "a.exr", {"--guides"}));
  EXPECT_TRUE(file_from("all", "a.png", {"--denoise", "--queue", "out-of-order"}) ==
              file_from("1", "a.png", {"--denoise"}));
  EXPECT_TRUE(file_from("all", "a.png", {"--mode", "preview"}) == file_from("0", "a.png", {"--mode", "preview"}));

  std::array<int, 2> traces{};
  const auto trace = nlohmann::json::parse(read_file(timeline));
  for (const auto& event : trace.at("traceEvents"))
    traces.at(event.at("pid").get<int>() - 1) += event.at("name") == "trace" ? 1 : 0;
  // On a busy machine a sample may take several launches.
  EXPECT_GE(traces[0], 24);
  EXPECT_GE(traces[1], 2);
}

TEST(Devices, ListIsRankedAndEachNameMustMatch) {
  const std::vector<DeviceInfo> devices{
      {.index = 0, .type = DeviceType::cpu}, {.index = 1, .type = DeviceType::gpu}, {.index = 2}};
  const auto indices = [&](const char* choice) {
    std::vector<int> found;
    for (const auto& device : pick_devices(choice, devices)) found.push_back(device.index);
    return found;
  };
  EXPECT_THAT(indices("all"), testing::ElementsAre(1, 0, 2));
  EXPECT_THAT(indices("0, gpu,1"), testing::ElementsAre(1, 0));
  EXPECT_THAT(error_of([&] { indices("0,7"); }), testing::HasSubstr("no device \"7\""));
  EXPECT_THAT(error_of([&] { indices("0,"); }), testing::HasSubstr("no device \"\""));
}

}  // namespace
}  // namespace kerf::test
