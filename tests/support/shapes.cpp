#include "support/shapes.hpp"

#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>

#include "util/files.hpp"

namespace kerf::test {

Ray ray(const glm::dvec3& origin, const glm::dvec3& direction) {
  const glm::vec3 o(origin);
  const glm::vec3 d(glm::normalize(direction));
  return {.origin = {o.x, o.y, o.z}, .direction = {d.x, d.y, d.z}};
}

std::vector<float> distances(const Scene& scene, const std::vector<Ray>& rays, double time) {
  return cast(scene, rays, {.time = time}).distances;
}

void expect_shots(const Scene& scene, const std::vector<Shot>& shots, double tolerance, double time) {
  std::vector<Ray> rays(shots.size());
  std::ranges::transform(shots, rays.begin(), [](const Shot& shot) { return ray(shot.origin, shot.direction); });
  const auto found = distances(scene, rays, time);
  for (size_t i = 0; i < shots.size(); ++i) {
    EXPECT_THAT(found[i], testing::FloatNear(shots[i].distance, tolerance)) << "shot " << i;
  }
}

Scene scene_with(std::vector<NodePtr> objects) { return {.root = {.children = std::move(objects)}}; }

glm::dvec3 Dice::direction() {
  std::normal_distribution<double> normal;
  return glm::normalize(glm::dvec3{normal(engine_), normal(engine_), normal(engine_)});
}

glm::dmat4 Dice::rotation() {
  const double angle = between(0, 6.28);
  return glm::rotate(glm::dmat4(1), angle, direction());
}

std::vector<glm::vec3> cube_corners(int cuts) {
  std::vector<glm::vec3> corners;
  for (int square = 0; square < 6 * cuts * cuts; ++square) {
    const int axis = square % 3;
    const bool positive = square % 6 < 3;
    const glm::ivec2 first(square / 6 % cuts, square / 6 / cuts);
    for (const glm::ivec2 step : {glm::ivec2{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
      const auto place = glm::vec2(2 * (first + step) - cuts) / static_cast<float>(cuts);
      auto& corner = corners.emplace_back(positive ? 1 : -1);
      corner[(axis + 1) % 3] = positive ? place.x : place.y;
      corner[(axis + 2) % 3] = positive ? place.y : place.x;
    }
  }
  return corners;
}

MeshPtr mesh_of(std::vector<glm::vec3> corners) {
  Mesh mesh{.source = "test mesh", .corners = std::move(corners)};
  for (const auto& corner : mesh.corners) mesh.bounds.add(corner);
  return std::make_shared<const Mesh>(std::move(mesh));
}

std::string binary_stl(const std::vector<glm::vec3>& corners) {
  const auto count = static_cast<std::uint32_t>(corners.size() / 3);
  auto bytes = std::string(80, '\0').append(bytes_of(std::span(&count, 1)));
  for (size_t i = 0; i < corners.size(); i += 3) {
    bytes.append(12, '\0').append(bytes_of(std::span(corners).subspan(i, 3))).append(2, '\0');
  }
  return bytes;
}

}  // namespace kerf::test
