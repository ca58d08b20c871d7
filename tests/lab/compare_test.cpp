// `kerf compare`, on result files that are written here.
#include "lab/compare.hpp"

#include <nlohmann/json.hpp>
#include <random>

#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// With the required keys, and `more` merged into its one run.
std::string result(const std::string& name, double trace_ms, const char* more = "{}") {
  Json run{{"device", "card"}, {"scene", "room"}, {"valid", true}};
  run["kernels"] = {{"trace", {{"median_ms", trace_ms}}}, {"post_process", {{"median_ms", 1}}}};
  run.merge_patch(Json::parse(more));
  return write_scratch(name, Json{{"runs", Json::array({run})}}.dump(2)).string();
}

int status_against(const std::string& later) {
  return run_kerf({"compare", result("first.json", 10), later, "--fail-on-regression"}).status;
}

TEST(Compare, NoiseIsSeldomCalledAChangeAndARealChangeAlwaysIs) {
  std::mt19937 engine(1);
  const auto timing = [&](double mean) {
    std::vector<double> times(20);
    for (double& time : times) time = std::normal_distribution(mean, 0.5)(engine);
    return lab::timing_of(times);
  };
  int false_alarms = 0;
  for (int i = 0; i < 1000; ++i) {
    false_alarms += lab::change_between(timing(10), timing(10), 0) == lab::Change::none ? 0 : 1;
    ASSERT_EQ(lab::change_between(timing(10), timing(14), 0.03), lab::Change::slower);
  }
  EXPECT_LE(false_alarms, 2);
}

TEST(Compare, FailsOnlyWhenAskedAndOnlyIfALaterResultIsWorse) {
  EXPECT_EQ(status_against(result("same.json", 10.2)), 0);
  EXPECT_EQ(status_against(result("faster.json", 5)), 0);
  EXPECT_EQ(status_against(result("noisy.json", 12, R"({"kernels": {"trace": {"spread_ms": 2}},
                                                        "all_kernels": {"median_ms": 13, "spread_ms": 2}})")),
            0);
  EXPECT_EQ(status_against(result("wrong.json", 5, R"({"valid": false})")), 1);
  EXPECT_EQ(status_against(result("other.json", 5, R"({"scene_version": "2"})")), 1);
  const auto slower = result("slower.json", 12);
  EXPECT_EQ(status_against(slower), 1);
  EXPECT_EQ(run_kerf({"compare", result("first.json", 10), slower}).status, 0);
  EXPECT_EQ(run_kerf({"compare", result("first.json", 10), slower, "--fail-on-regression", "--threshold", "25"}).status,
            0);
}

TEST(Compare, NamesWhatDiffersAndNothingElse) {
  const auto run = run_kerf(
      {"compare",
       result("a.json", 10, R"({"kernels": {"trace": {"local_size": "8x8", "registers": 72, "address_bits": 64,
                                                    "target": "sm_90"}}})"),
       result("b.json", 25, R"({"kernels": {"trace": {"local_size": "2x2", "registers": 32, "address_bits": 64}}})")});
  EXPECT_THAT(run.out, AllOf(HasSubstr("2.50x slower"), HasSubstr("b.json: slower in room"),
                             HasSubstr("trace: local size"), HasSubstr("trace: registers"), Not(HasSubstr("address")),
                             Not(HasSubstr("target")), Not(HasSubstr("driver"))));
}

std::string cause_of(const std::string& first, const std::string& later) {
  return Json::parse(run_kerf({"compare", first, later, "--json"}).out).at("columns").at(1).at("cause").at("kind");
}

// The files are from bench/causes.py, on an H200.
TEST(Compare, NamesEachPlantedCauseInEitherOrder) {
  const std::string folder = KERF_SOURCE_DIR "/tests/lab/planted/";
  for (const std::string cause : {"none", "local size", "register cap", "spills", "narrow loads", "launch cost"}) {
    auto file = cause + ".json";
    std::ranges::replace(file, ' ', '-');
    EXPECT_EQ(cause_of(folder + "base.json", folder + file), cause);
    EXPECT_EQ(cause_of(folder + file, folder + "base.json"), cause);
  }
}

TEST(Compare, NamesAnotherDeviceAndGuessesNoCauseThatTheFilesDoNotShow) {
  EXPECT_EQ(cause_of(KERF_SOURCE_DIR "/bench/results/h100.json", KERF_SOURCE_DIR "/bench/results/epyc-pocl.json"),
            "device");
  EXPECT_EQ(cause_of(result("a.json", 10), result("b.json", 25)), "unknown");
  EXPECT_EQ(cause_of(result("a.json", 10), result("b.json", 10, R"({"kernels": {"trace": {"local_size": "2x2"}}})")),
            "none");
}

TEST(Compare, BlamesTheMegakernelAndNotTheSpillsThatComeWithIt) {
  EXPECT_EQ(cause_of(result("a.json", 10, R"({"wavefront": true, "kernels": {"trace": {"spill_bytes": 0}}})"),
                     result("b.json", 25, R"({"kernels": {"trace": {"spill_bytes": 400}}})")),
            "paths");
}

TEST(Compare, TellsApartAmdCardsOfOneInstructionSet) {
  const auto on_board = [](const std::string& name, double trace_ms, const std::string& board) {
    auto results = lab::read_results(result(name, trace_ms));
    results.at(0).device.board = board;
    return write_scratch(name, to_json(results).dump()).string();
  };
  const auto slow = on_board("slow.json", 25, "RX 7900 GRE");
  EXPECT_EQ(cause_of(on_board("other.json", 10, "RX 7900 XTX"), slow), "device");
  EXPECT_EQ(cause_of(on_board("same.json", 10, "RX 7900 GRE"), slow), "unknown");
  EXPECT_EQ(cause_of(result("released.json", 10), slow), "unknown");
}

TEST(Compare, ScoresAreOfTheScenesThatAllResultsHave) {
  const auto run = [](const char* scene, double milliseconds) {
    return lab::Run{.scene = scene, .size = {1000, 1000}, .all_kernels = {milliseconds}};
  };
  const auto scores =
      lab::compare({{"a", {.runs = {run("room", 10), run("hall", 1000)}}}, {"b", {.runs = {run("room", 20)}}}}, 0)
          .scores;
  EXPECT_NEAR(scores.at(0).value_or(0), 100, 1e-9);
  EXPECT_NEAR(scores.at(1).value_or(0), 50, 1e-9);
}

TEST(Compare, ReportStandsAloneAndKeepsNamesAsText) {
  const auto* const names = R"({"device": "<script>a&b", "scene": "\"><img src=x>{}"})";
  const auto page = scratch() / "report.html";
  ASSERT_EQ(run_kerf({"compare", result("&b;.json", 10, names), result("b.json", 20, names), "-o", page}).status, 0);
  EXPECT_THAT(read_file(page),
              AllOf(HasSubstr("&#60;script&#62;a&#38;b"), HasSubstr("2.00x slower"), Not(HasSubstr("<script")),
                    Not(HasSubstr("<img")), Not(HasSubstr("&b;.json")), Not(HasSubstr("<link"))));
}

TEST(Compare, BadFileGetsItsPlaceAndCause) {
  const auto message = [](const Word& file) { return run_kerf({"compare", result("a.json", 1), file}).err; };
  EXPECT_THAT(message(result("b.json", -1)), HasSubstr("b.json: /runs/0/kernels/trace/median_ms"));
  EXPECT_THAT(message(write_scratch("scene.json", scene_text(""))), HasSubstr("no result of `kerf bench`"));
  EXPECT_THAT(message(write_scratch("new.json", R"({"kerf_bench": 2, "runs": []})")), HasSubstr("newer kerf"));
  EXPECT_THAT(message(result("b.json", 1, R"({"scene": "hall"})")), HasSubstr("nothing to compare"));
}

TEST(Compare, StoredResultsOpenWhole) {
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator(KERF_SOURCE_DIR "/bench/results")) {
    const auto stored = Json::parse(read_file(file));
    const Json again = to_json(lab::read_results(file));
    EXPECT_EQ(again.at("devices"), stored.at("devices")) << file;
    for (size_t i = 0; i < stored.at("runs").size(); ++i) {
      EXPECT_EQ(again.at("runs").at(i).at("kernels"), stored.at("runs").at(i).at("kernels")) << file;
    }
    ++files;
  }
  EXPECT_GE(files, 2);
}

}  // namespace
}  // namespace kerf::test
