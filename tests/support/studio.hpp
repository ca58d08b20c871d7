// Scenes whose radiance is known in closed form.
#pragma once

#include <numbers>

#include "support/pictures.hpp"

namespace kerf::test {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr glm::vec3 kClay(0.8, 0.5, 0.2);
inline const std::string kFromAbove = needle_camera("[0, -0.5, 0.5]", "[0, 0, 0]");
inline const std::string kWhiteSky = R"("environments": {"white": {"color": 1}},)";
inline const std::string kFloor = R"({"type": "plane", "material": "clay"})";

/// A scene with a stock of materials, and "it", which is `material`. Two specks of wax far below the origin keep all
/// these scenes to one program.
std::shared_ptr<const Scene> studio(const std::string& objects, const std::string& members,
                                    const std::string& material = "{}");

/// The mean of a picture of 65,536 samples.
glm::vec3 seen(const Scene& scene, Mode mode = Mode::path, std::optional<int> bounces = {});

class BothModes : public testing::TestWithParam<Mode> {};

}  // namespace kerf::test
