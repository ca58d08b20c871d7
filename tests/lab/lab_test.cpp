// bench, tune, explain and probe, as a user runs them.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "lab/probes/context.hpp"
#include "lab/trial.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

/// A sphere and a cylinder that fill much of the picture.
std::string two_solids() {
  return write_scratch("two.json", scene_text(R"({"type": "sphere", "radius": 1},
      {"type": "cylinder", "radius": 1, "height": 2, "translate": [2, 0, 0], "spin": {"degrees_per_second": 9}})"))
      .string();
}

Json json_from(Words words, int status = 0) {
  words.emplace_back("--json");
  const auto run = run_kerf(words);
  EXPECT_EQ(run.status, status) << run.err;
  return Json::parse(run.out);
}

Json bench_of_two_solids(Words words, int status = 0) {
  words.start_with({"bench", two_solids(), "--size", "64x48", "--frames", "3"});
  return json_from(words, status);
}

TEST(Timing, SpreadIsAStandardDeviationThatOutliersDoNotMove) {
  std::mt19937 engine(1);
  std::vector<double> times(10'000);
  for (double& time : times) time = std::normal_distribution(10.0, 0.5)(engine);
  times[0] = times[1] = 1e6;
  EXPECT_NEAR(lab::timing_of(times).median_ms, 10, 0.02);
  EXPECT_NEAR(lab::timing_of(times).spread_ms, 0.5, 0.02);
}

TEST(Bench, BuiltInScenesDrawThePicturesThatTheirVersionsStandFor) {
  const auto result = json_from({"bench", "--size", "48x27", "--frames", "1"});
  ASSERT_EQ(result.at("runs").size(), 6);
  double product = 1;
  for (const auto& run : result.at("runs")) {
    EXPECT_TRUE(run.at("valid")) << run.at("scene") << run.value("fault", "");
    EXPECT_GE(run.at("rays_per_frame"), 48 * 27);
    EXPECT_LE(run.at("rays_per_frame"), 48 * 27 * 20);
    for (const char* kernel : {"trace", "post_process"}) EXPECT_GT(run.at("kernels").at(kernel).at("median_ms"), 0);
    EXPECT_GE(run.at("kernels").at("transform_primitives").at("median_ms"), 0);
    product *= 48 * 27 * 1e-3 / run.at("all_kernels").at("median_ms").get<double>();
  }
  EXPECT_NEAR(result.at("score").get<double>() / std::pow(product, 1 / 6.0), 1, 1e-9);
}

TEST(Bench, WrongPictureIsInvalidAndHasNoScore) {
  const auto result = bench_of_two_solids({"--build-options", "-DHAS_QUADRICS=0"}, 1);
  EXPECT_FALSE(result.at("runs").at(0).at("valid"));
  EXPECT_TRUE(result.at("score").is_null());
}

TEST(Bench, KernelThatStopsWritingCannotHideBehindAnEarlierFrame) {
  const auto folder = scratch() / "kernels";
  std::filesystem::copy(KERF_SOURCE_DIR "/kernels", folder, std::filesystem::copy_options::recursive);
  auto text = read_file(folder / "film/tiles.cl");
  // After the first frame, every tile is traced in the place of the first.
  const std::string place = "(uint2)(tile % tiles_across(width), tile / tiles_across(width))";
  write_file(folder / "film/tiles.cl", text.replace(text.find(place), place.size(), "0"));
  EXPECT_FALSE(bench_of_two_solids({"--kernels", folder}, 1).at("runs").at(0).at("valid"));
}

TEST(Bench, ResultRecordsHowItRanAndTimelineHoldsEachLaunch) {
  const auto timeline = scratch() / "timeline.json";
  const auto result =
      bench_of_two_solids({"--local-size", "4x2", "--timeline", timeline, "-o", scratch() / "result.json"});
  EXPECT_EQ(result, Json::parse(read_file(scratch() / "result.json")));
  const auto& run = result.at("runs").at(0);
  EXPECT_EQ(run.at("local_size"), "4x2");
  EXPECT_EQ(run.at("driver"), pick_device().driver);
  EXPECT_THAT(run.at("build_options"), HasSubstr("-cl-std=CL1.2"));
  EXPECT_EQ(run.at("frames"), 3);

  int traces = 0;
  double end = 0;
  const auto trace = Json::parse(read_file(timeline));
  for (const auto& event : trace.at("traceEvents")) {
    if (event.value("cat", "") != "kernel") continue;
    EXPECT_GE(event.at("ts"), end - 1);
    end = event.at("ts").get<double>() + event.at("dur").get<double>();
    traces += event.at("name") == "trace" ? 1 : 0;
  }
  EXPECT_GT(traces, 3);
}

TEST(Tune, RejectsWrongPicturesAndLaterRunsTakeItsWinner) {
  const auto report =
      json_from({"tune", two_solids(), "--size", "64x48", "--try=-DHAS_QUADRICS=0", "--try=-DPATIENCE=!"});
  std::string faults;
  for (const auto& each : report.at("rejected")) faults += each.at("fault");
  EXPECT_THAT(faults, testing::AllOf(HasSubstr("wrong picture"), HasSubstr("do not compile")));
  EXPECT_THAT(report.at("best").at("build_options"), testing::Not(HasSubstr("HAS_QUADRICS")));
  std::vector<std::string> sizes;
  for (const auto& each : report.at("candidates")) sizes.push_back(each.at("local_size"));
  EXPECT_THAT(sizes, testing::IsSupersetOf({"0", "64", "16x4", "4x32"}));

  // A size that no sweep tries, so that it can only have come from the file.
  const std::string file = report.at("stored");
  auto stored = Json::parse(read_file(file));
  EXPECT_EQ(stored.at("local_size"), report.at("best").at("local_size"));
  stored["local_size"] = "5x3";
  stored["local_sizes"]["post_process"] = "7";
  write_file(file, stored.dump());
  const auto kernels = bench_of_two_solids({}).at("runs").at(0).at("kernels");
  EXPECT_EQ(kernels.at("trace").at("local_size"), "5x3");
  EXPECT_EQ(kernels.at("post_process").at("local_size"), "7");
  EXPECT_EQ(tuning_for(pick_device(), {.tuned = false}), default_tuning(pick_device()));
  auto updated = pick_device();
  updated.driver += ".1";
  EXPECT_EQ(tuning_for(updated, {}), default_tuning(updated));
  write_file(file, stored.dump().substr(0, 50));
  EXPECT_EQ(tuning_for(pick_device(), {}), default_tuning(pick_device()));
}

TEST(Explain, CountsWorkGuessesNothingAndDumpsItsPrograms) {
  // The camera is inside a sphere, whose one cell every ray tests from both sides of its one crossing.
  const auto inside = write_scratch(
      "inside.json", scene_text(R"({"type": "sphere", "radius": 9})", R"("camera": {"eye": [0, -1, 0]},)"));
  const auto report = json_from({"explain", inside, "--size", "64x48", "--bounces", "0", "--dump", scratch() / "dump"});
  EXPECT_EQ(report.at("work").at("rays"), 64 * 48);
  EXPECT_EQ(report.at("work").at("surface_tests"), 2 * 64 * 48);
  EXPECT_EQ(report.at("work").at("triangle_tests"), 0);
  const auto& trace = report.at("kernels").at("trace");
  EXPECT_EQ(trace.at("roofline").at("bytes"), 16 * 64 * 48);
  EXPECT_FALSE(trace.at("advice").empty());
  for (const char* fact : {"registers", "spill_bytes", "occupancy", "loads", "target"}) {
    EXPECT_EQ(trace.at(fact) == "unknown", !is_nvidia(pick_device())) << fact;
  }
  EXPECT_THAT(read_file(scratch() / "dump" / "frame.cl"), HasSubstr(" void trace("));
  EXPECT_FALSE(read_file(scratch() / "dump" / (is_nvidia(pick_device()) ? "frame.ptx" : "frame.bin")).empty());
}

TEST(Explain, NamesTheObjectAndTheLineThatTakeTheWork) {
  // The cube has a few hundredths of the area, and a thousandth of the faces.
  const auto model =
      write_scratch("knob.scad", "union() {\n translate([-11, 0, 0]) cube(2);\n hull() sphere(10, $fn = 99);\n}");
  const auto work = json_from({"explain", model, "--size", "64x48", "--bounces", "1"}).at("work");
  double steps = 0;
  for (const auto& object : work.at("objects")) steps += object.at("steps").get<double>();
  EXPECT_NEAR(steps, 1, 1e-9);
  EXPECT_THAT(work.at("lines").at(0).at("source"), HasSubstr("knob.scad:3:"));
  EXPECT_GT(work.at("lines").at(0).at("steps"), 0.5);
  EXPECT_GT(work.at("busy_lanes"), 1.0 / 32);
  EXPECT_LT(work.at("busy_lanes"), 1);
}

TEST(Explain, CountsEachStageUnderEitherIntegrator) {
  // Every camera ray hits the wall, which is shaded once.
  const auto scene = write_scratch(
      "wall.json", scene_text(R"({"type": "box", "size": [100, 1, 100]})", R"("camera": {"eye": [0, -3, 0]},)"));
  for (const char* paths : {"megakernel", "wavefront"}) {
    const auto stages =
        json_from({"explain", scene, "--size", "64x48", "--bounces", "1", "--paths", paths}).at("work").at("stages");
    EXPECT_EQ(stages.at(1).at("count"), 0) << paths;
    EXPECT_EQ(stages.at(3).at("name"), "shading");
    EXPECT_EQ(stages.at(3).at("count"), 64 * 48) << paths;
    EXPECT_NEAR(stages.at(3).at("busy_lanes"), 1, 0.01) << paths;
  }
}

TEST(Explain, ChargesNothingToAnObjectThatNoRayComesNear) {
  // Each camera ray takes one step, and tests one sphere twice.
  const auto scene = write_scratch(
      "halves.json", scene_text(R"(
      {"type": "sphere", "radius": 1000, "translate": [0, 1000, 0], "name": "wide"},
      {"type": "sphere", "radius": 1, "translate": [0, -5000, 0], "name": "behind"})",
                                R"("camera": {"eye": [0, -10, 0], "projection": "orthographic", "height": 2},)"));
  const auto objects = json_from({"explain", scene, "--size", "64x48", "--bounces", "0"}).at("work").at("objects");
  ASSERT_EQ(objects.size(), 2);
  EXPECT_EQ(objects[0].at("name"), "wide");
  EXPECT_EQ(objects[0].at("tests"), 1);
  EXPECT_EQ(objects[1].at("name"), "top-level BVH");
  EXPECT_EQ(objects[1].at("steps"), 1);
}

TEST(Probe, EachKindGivesRightResults) {
  std::vector<std::string> names;
  const auto report = json_from({"probe"});
  for (const auto& probe : report.at("probes")) {
    names.push_back(probe.at("name"));
    // PoCL 7 says that it has images, and cannot compile a read of one.
    if (probe.at("name") == "image.image" && probe.contains("refusal")) continue;
    EXPECT_TRUE(probe.at("valid")) << probe;
    EXPECT_GT(probe.at("value"), 0) << probe;
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"bandwidth", "flops", "launch", "readback.pinned", "readback.pageable",
                                            "image.buffer", "loads.float", "loads.float3", "math.sin.native",
                                            "math.log.precise", "scan"}));
}

TEST(Probe, NamesPickProbesAndAMisspeltOneGetsAMessage) {
  EXPECT_EQ(json_from({"probe", "launch.round_trip", "readback"}).at("probes").size(), 3);
  EXPECT_THAT(run_kerf({"probe", "bandwith"}).err, HasSubstr("did you mean \"bandwidth\""));
  EXPECT_THAT(run_kerf({"probe", "readback.pined"}).err, HasSubstr("did you mean \"readback.pinned\""));
}

TEST(Scan, OfAnyLengthIsThatOfTheStandardLibrary) {
  lab::ProbeContext context(Device(""));
  std::mt19937 engine(2);
  for (const size_t count : {0, 1, 2, 3, 5, 33, 4095, 4096, 4097, 100'003, 4096 * 4096 + 6}) {
    std::vector<std::uint32_t> values(count);
    std::ranges::generate(values, std::ref(engine));
    const Buffer<std::uint32_t> sums(context.device, count);
    lab::scan(context, {context.device, values}, sums);
    std::exclusive_scan(values.begin(), values.end(), values.begin(), 0U);
    EXPECT_TRUE(context.contents(sums) == values) << count;
  }
}

}  // namespace
}  // namespace kerf::test
