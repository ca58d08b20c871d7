// What users have stored with a released kerf still opens whole.
#include <nlohmann/json.hpp>

#include "lab/results.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"
#include "util/os.hpp"
#include "viewer/preferences.hpp"

namespace kerf::test {
namespace {

const std::filesystem::path kFirstRelease = KERF_SOURCE_DIR "/tests/released/1ef9fbb";

TEST(Released, SceneHasEveryObjectInItsPlace) {
  std::vector<Shot> shots;
  for (const auto& [x, distance] : {std::pair(0.0, 9.5), {3, 9}, {6, 9.5}, {9, 9.75}, {13.5, 9.5}, {20, 11}})
    shots.push_back({{x, 0, 10}, -kZ, distance});
  expect_shots(*load_scene(kFirstRelease / "scene.json"), shots, 1e-4);
}

TEST(Released, ResultKeepsItsScore) {
  const auto file = kFirstRelease / "h100-result.json";
  EXPECT_NEAR(lab::read_results(file).at(0).score().value(), nlohmann::json::parse(read_file(file)).at("score"), 1e-6);
}

TEST(Released, TuningAndLayoutAreUsed) {
  write_file(store_tuning(pick_device(), {}), read_file(kFirstRelease / "tuning.json"));
  EXPECT_EQ(tuning_for(pick_device(), {}).local_size, (LocalSize{4, 2}));
  write_file(os::config_folder() / "viewer.json", read_file(kFirstRelease / "viewer.json"));
  const auto layout = viewer::load_preferences();
  EXPECT_EQ(layout.size, (Size{404, 303}));
  EXPECT_TRUE(layout.open_sections.at("Parameters"));
}

}  // namespace
}  // namespace kerf::test
