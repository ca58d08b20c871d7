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
const std::filesystem::path kSecondRelease = KERF_SOURCE_DIR "/tests/released/d6903da";

TEST(Released, SceneHasEveryObjectInItsPlace) {
  std::vector<Shot> shots;
  for (const auto& [x, distance] : {std::pair(0.0, 9.5), {3, 9}, {6, 9.5}, {9, 9.75}, {13.5, 9.5}, {20, 11}})
    shots.push_back({{x, 0, 10}, -kZ, distance});
  expect_shots(*load_scene(kFirstRelease / "scene.json"), shots, 1e-4);
}

TEST(Released, SceneKeepsItsDefinitionAndItsLayeredMaterial) {
  const auto scene = load_scene(kSecondRelease / "scene.json");
  EXPECT_THAT(warnings(*scene), testing::IsEmpty());
  // The base is 12 wide by the scene's definition, not 10, and the peg stands 1 above it.
  expect_shots(*scene, {{{20, 2, 1}, -kX, 8}, {{11, 2, 10}, -kZ, 8}, {{2, 2, 10}, -kZ, 7}}, 1e-4);
  const auto paint = std::ranges::find(scene->materials, glm::vec3(0.8, 0.1, 0.1), &Material::color);
  ASSERT_NE(paint, scene->materials.end());
  EXPECT_FLOAT_EQ(paint->clearcoat, 1);
  EXPECT_FLOAT_EQ(paint->clearcoat_roughness, 0.1);
  EXPECT_EQ(paint->sheen, glm::vec3(0.2));
}

TEST(Released, ResultsKeepEveryValue) {
  for (const auto& release : {kFirstRelease, kSecondRelease}) {
    const auto file = release / "h100-result.json";
    const auto stored = nlohmann::json::parse(read_file(file)).flatten();
    const auto kept = nlohmann::json(lab::to_json(lab::read_results(file))).flatten();
    for (const auto& [place, value] : stored.items()) {
      if (place == "/version") continue;
      const auto found = kept.value(place, nlohmann::json());
      if (value.is_number_float() && found.is_number()) {
        EXPECT_NEAR(found.get<double>(), value.get<double>(), 1e-9 * value.get<double>()) << file << place;
      } else {
        EXPECT_EQ(found, value) << file << place;
      }
    }
  }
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
