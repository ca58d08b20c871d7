#pragma once

#include <glm/glm.hpp>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "kerf/kerf.hpp"
#include "scene/scene.hpp"

namespace kerf::test {

constexpr float kMiss = std::numeric_limits<float>::infinity();

constexpr glm::dvec3 kX(1, 0, 0);
constexpr glm::dvec3 kY(0, 1, 0);
constexpr glm::dvec3 kZ(0, 0, 1);

/// The direction need not have length 1.
Ray ray(const glm::dvec3& origin, const glm::dvec3& direction);

std::vector<float> distances(const Scene& scene, const std::vector<Ray>& rays, double time = 0);

/// A ray, and how far it should get.
struct Shot {
  glm::dvec3 origin, direction;
  double distance;
};

void expect_shots(const Scene& scene, const std::vector<Shot>& shots, double tolerance, double time = 0);

Scene scene_with(std::vector<NodePtr> objects);

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
  int below(int count) { return std::uniform_int_distribution(0, count - 1)(engine_); }
  glm::dvec3 point(double reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
  glm::dvec3 direction();
  glm::dmat4 rotation();

 private:
  std::mt19937 engine_;
};

/// The cube from -1 to 1, each face cut into `cuts` squared squares.
std::vector<glm::vec3> cube_corners(int cuts = 1);

MeshPtr mesh_of(std::vector<glm::vec3> corners);
std::string binary_stl(const std::vector<glm::vec3>& corners);

}  // namespace kerf::test
