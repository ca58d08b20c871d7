#include "support/studio.hpp"

#include "support/scratch.hpp"

namespace kerf::test {

INSTANTIATE_TEST_SUITE_P(Light, BothModes, testing::Values(Mode::preview, Mode::path),
                         [](const auto& each) { return each.param == Mode::path ? "path" : "preview"; });

std::shared_ptr<const Scene> studio(const std::string& objects, const std::string& members,
                                    const std::string& material) {
  const std::string materials = R"("materials": {
      "clay": {"color": [0.8, 0.5, 0.2], "specular": 0}, "white": {"specular": 0}, "black": {"color": 0, "specular": 0},
      "red": {"color": [1, 0, 0], "specular": 0}, "blue": {"color": [0, 0, 1], "specular": 0},
      "glass": {"transmission": 1, "roughness": 0}, "diamond": {"transmission": 1, "roughness": 0, "ior": 2.4},
      "ink": {"transmission": 1, "roughness": 0, "ior": 1, "medium": {"absorption": [0, 0.5, 1]}},
      "wax": {"transmission": 1, "roughness": 0, "medium": {"scattering": 2}},
      "lamp": {"color": 0, "specular": 0, "emission": 10}, "it": )";
  const std::string speck = R"(, {"type": "sphere", "radius": 0.01, "translate": [0, 0, -900], "material": "wax"})";
  return scene_of(objects + speck + speck, materials + material + "}," + members);
}

glm::vec3 seen(const Scene& scene, Mode mode, std::optional<int> bounces) {
  return mean_radiance(render(scene, {.size = {16, 16}, .mode = mode, .samples = 256, .bounces = bounces}));
}

}  // namespace kerf::test
