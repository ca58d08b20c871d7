// Photon transport against published tables and closed forms.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "io/image/images.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

/// A block whose top is at z = 0.
std::string block(const std::string& size, double depth, double ior, const std::string& medium) {
  return write_scratch(
             "block.json",
             scene_text(
                 fmt::format(
                     R"({{"type": "box", "size": [{0}, {0}, {1}], "translate": [0, 0, {2}], "material": "it"}})", size,
                     depth, -depth / 2),
                 fmt::format(
                     R"("materials": {{"it": {{"transmission": 1, "roughness": 0, "ior": {}, "medium": {{{}}}}}}},)",
                     ior, medium)))
      .string();
}

nlohmann::json beam_down(const Word& file, const std::string& from, Words words = {}) {
  words.start_with({"photons", file, "--from", from, "--along", "0,0,-1", "--count", "1000000", "--json"});
  const auto run = run_kerf(words);
  EXPECT_EQ(run.status, 0) << run.err;
  return nlohmann::json::parse(run.out);
}

const std::string kCube60 = R"("absorption": 0.005, "scattering": 1, "anisotropy": 0.01)";

TEST(Photons, SlabMatchesVanDeHulstsTable) {
  const auto tallies =
      beam_down(block("1000", 2, 1, R"("absorption": 0.1, "scattering": 0.9, "anisotropy": 0.75)"), "0,0,1");
  EXPECT_NEAR(tallies.at("escaped_back"), 0.0974, 0.003);
  EXPECT_NEAR(tallies.at("escaped_forward"), 0.6610, 0.003);
  EXPECT_NEAR(tallies.at("absorbed"), 1 - 0.0974 - 0.6610, 0.003);
  EXPECT_GT(tallies.at("photons_per_ms"), 0);
}

TEST(Photons, Cube60MatchesMcx) {
  EXPECT_NEAR(beam_down(block("60", 60, 1, kCube60), "0,0,-0.001").at("absorbed"), 0.178, 0.003);
}

TEST(Photons, Cube60bMatchesMcx) {
  EXPECT_NEAR(beam_down(block("60", 60, 1.37, kCube60), "0,0,-0.001").at("absorbed"), 0.272, 0.003);
}

// It takes several launches, so the counter that hands out photons must be reset.
TEST(Photons, GpuFormMatchesMcxToo) {
  const auto tallies = beam_down(block("60", 60, 1, kCube60), "0,0,-0.001", {"--build-options=-w -DLOCKSTEP=1"});
  EXPECT_NEAR(tallies.at("absorbed"), 0.178, 0.003);
}

// With few surfaces most flights skip the BVH. Specks far away make them too many for that, and change nothing else.
TEST(Photons, SkippingTheBvhMissesNoInclusion) {
  const auto absorbed_with = [](const std::string& more) {
    const auto file = write_scratch(
        "inclusions.json",
        scene_text(R"(
        {"type": "box", "size": 12, "rotate": [0, 0, 30], "translate": [0, 0, -6], "material": "it"},
        {"type": "sphere", "radius": 1, "translate": [1.5, 0, -2], "material": "ink"},
        {"type": "cylinder", "radius": 0.5, "height": 6, "rotate": [90, 0, 0], "translate": [-1, 0, -1], "material": "ink"})" +
                       more,
                   R"("materials": {"it": {"transmission": 1, "roughness": 0, "ior": 1, "medium": {"scattering": 2}},
                         "ink": {"color": 0, "specular": 0}},)"));
    return trace_photons(*load_scene(file), {.from = {0, 0, 1}, .along = {0, 0, -1}, .count = 30'000}).absorbed;
  };
  std::string far_boxes;
  for (int i = 0; i < 2; ++i)
    far_boxes += fmt::format(R"(, {{"type": "box", "size": 0.01, "translate": [{}, 0, 0]}})", 50 + i);
  const double traversed = absorbed_with(far_boxes);
  EXPECT_GT(traversed, 0.1);
  EXPECT_NEAR(absorbed_with(""), traversed, 0.001);
}

TEST(Photons, OnlyTheFirstChannelCounts) {
  const auto tallies = beam_down(block("9", 2, 1, R"("absorption": [0.5, 9, 0], "scattering": [0, 5, 5])"), "0,0,1");
  EXPECT_NEAR(tallies.at("escaped_forward"), std::exp(-1), 0.002);
  EXPECT_EQ(tallies.at("escaped_back"), 0);
}

TEST(Photons, FluenceFollowsBeersLawAlongTheBeamAndIsZeroBesideIt) {
  const auto npy = scratch() / "fluence.npy";
  const auto png = scratch() / "slice.png";
  beam_down(block("4", 8, 1, R"("absorption": 0.5)"), "1.5,-0.5,1", {"--grid", "8", "--fluence", npy, "--slice", png});

  // NumPy reads the file, and says where it is not zero.
  const auto read = run_tool({"/usr/bin/python3", "-c",
                              "import sys, json, numpy; f = numpy.load(sys.argv[1]);"
                              "print(json.dumps([f.shape, int((f > 0).sum()), f[3, 1, ::-1].tolist()]))",
                              npy});
  const auto found = nlohmann::json::parse(read.out);
  EXPECT_EQ(found[0], nlohmann::json({4, 4, 8}));
  EXPECT_EQ(found[1], 8);
  for (int depth = 0; depth < 8; ++depth) {
    EXPECT_NEAR(found[2][depth], (std::exp(-0.5 * depth) - std::exp(-0.5 * (depth + 1))) / 0.5, 1e-4) << depth;
  }

  // The beam comes down the right edge, and fades.
  const auto slice = read_image(png);
  const auto green = [&](int column, int row) { return slice.texels.at(row * slice.width + column).g; };
  EXPECT_GT(green(slice.width - 1, 0), green(slice.width - 1, slice.height - 1));
  EXPECT_GT(green(slice.width - 1, slice.height - 1), green(0, 0));
}

TEST(Photons, FluenceAccountsForWhatIsAbsorbed) {
  const auto result =
      trace_photons(*load_scene(block("60", 60, 1.37, kCube60)),
                    {.from = {0, 0, 1}, .along = {0.3, 0, -1}, .count = 50'000, .fluence = {{.voxels = 30}}});
  const double tracks = 8 * std::accumulate(result.fluence.values.begin(), result.fluence.values.end(), 0.0);
  EXPECT_NEAR(0.005 * tracks, result.absorbed, 0.002);
}

TEST(Photons, BadBeamOrOutputGetsAMessage) {
  const auto file = block("1", 1, 1, "");
  EXPECT_THAT(run_kerf({"photons", file, "--from", "0,0,0", "--along", "0,0,0", "--count", "9"}).err,
              HasSubstr("must not be zero"));
  const auto run = run_kerf({"photons", file, "--from", "0,0,0", "--along", "0,0,1", "--fluence", "/nowhere/f.npy"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("/nowhere/f.npy"));
}

}  // namespace
}  // namespace kerf::test
