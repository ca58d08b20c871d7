#include "lab/generated_scenes.hpp"

#include <algorithm>
#include <array>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "compile/defaults.hpp"

namespace kerf::lab {
namespace {

/// It has its own material, and the lights of a scene file that names none. The studio may change, and these scenes
/// must not.
Scene bare_model(Node node) {
  Scene scene{.kind = Scene::Kind::composed, .root = {.children = {make_node(std::move(node))}}};
  scene.root.material = scene.add_material({.color = {0.80F, 0.42F, 0.16F}, .roughness = 0.4F});
  add_default_lighting(scene);
  scene.kind = Scene::Kind::z_up_model;
  return scene;
}

NodePtr combined(CsgOp op, std::vector<NodePtr> children) {
  return make_node({.shape = op, .children = std::move(children)});
}

NodePtr prism(const Cone& cone, const glm::dvec2& at = {0, 0}) {
  return make_node({.shape = cone, .transform = glm::translate(glm::dmat4(1), {at, 0})});
}

/// Extrudes the outline `radius(angle)` from z = 0, turned by `twist(z)`.
NodePtr twisted(const auto& radius, const auto& twist, double height, int sides, int slices) {
  const auto corner = [&](int side, int slice) {
    const double z = height * slice / slices;
    const double angle = glm::two_pi<double>() * (side % sides) / sides;
    return glm::vec3(radius(angle) * glm::dvec2(std::cos(angle + twist(z)), std::sin(angle + twist(z))), z);
  };
  Mesh mesh{.source = "gear"};
  for (int i = 0; i < sides; ++i) {
    for (int j = 0; j < slices; ++j) {
      const std::array quad{corner(i, j), corner(i + 1, j), corner(i + 1, j + 1), corner(i, j + 1)};
      for (const int k : {0, 1, 2, 0, 2, 3}) mesh.add_corner(quad.at(k));
    }
    for (const auto& point : {glm::vec3(0), corner(i + 1, 0), corner(i, 0)}) mesh.add_corner(point);
    for (const auto& point : {glm::vec3(0, 0, height), corner(i, slices), corner(i + 1, slices)})
      mesh.add_corner(point);
  }
  return make_node({.shape = std::make_shared<const Mesh>(std::move(mesh))});
}

}  // namespace

Scene knot() {
  constexpr int kAlong = 4096;
  constexpr int kAround = 64;
  const auto spine = [](double t) {
    const double radius = 2 + std::cos(7 * t);
    return glm::dvec3(radius * std::cos(3 * t), radius * std::sin(3 * t), std::sin(7 * t));
  };
  const auto corner = [&](int along, int around) {
    const double t = glm::two_pi<double>() * (along % kAlong) / kAlong;
    const double angle = glm::two_pi<double>() * (around % kAround) / kAround;
    const auto ahead = glm::normalize(spine(t + 1e-4) - spine(t - 1e-4));
    const auto side = glm::normalize(glm::cross(ahead, {0, 0, 1}));
    const double radius = 0.3 + 0.03 * std::sin(6 * angle + 120 * t);
    return glm::vec3(spine(t) + radius * (std::cos(angle) * side + std::sin(angle) * glm::cross(ahead, side)));
  };
  Mesh mesh{.source = "knot"};
  for (int i = 0; i < kAlong; ++i) {
    for (int j = 0; j < kAround; ++j) {
      const std::array quad{corner(i, j), corner(i, j + 1), corner(i + 1, j + 1), corner(i + 1, j)};
      for (const int k : {0, 1, 2, 0, 2, 3}) mesh.corners.push_back(quad.at(k));
      mesh.bounds.add(glm::dvec3(quad[0]));
    }
  }
  return bare_model({.shape = std::make_shared<const Mesh>(std::move(mesh))});
}

Scene plate() {
  constexpr int kHoles = 50;
  Node node{.shape = CsgOp::subtract, .children = {make_node({.shape = Box{{-1, -1, 0}, {kHoles, kHoles, 2}}})}};
  for (int x = 0; x < kHoles; ++x) {
    for (int y = 0; y < kHoles; ++y) {
      node.children.push_back(
          make_node({.shape = Cone{0.38, 0.38, 0, 2, {16}}, .transform = glm::translate(glm::dmat4(1), {x, y, 0})}));
    }
  }
  return bare_model(std::move(node));
}

Scene gear() {
  const auto teeth = twisted([](double angle) { return 24 + 1.6 * std::clamp(1.6 * std::sin(28 * angle), -1.0, 1.0); },
                             [](double z) { return 0.025 * std::abs(z - 6); }, 12, 448, 12);
  const auto thread = twisted([](double angle) { return 5.4 + 0.6 * std::cos(angle); },
                              [](double z) { return glm::two_pi<double>() * z / 2; }, 34, 32, 272);
  std::vector wheel{combined(CsgOp::intersect, {teeth, prism({36, 23, 0, 13, {96}})}), prism({18, 20, 7, 12, {96}})};
  for (int i = 0; i < 6; ++i) {
    const double angle = glm::two_pi<double>() * i / 6;
    wheel.push_back(prism({3.5, 3.5, 0, 12, {32}}, 13.5 * glm::dvec2(std::cos(angle), std::sin(angle))));
  }
  const auto nut = combined(CsgOp::intersect, {prism({9.5, 9.5, 7, 17, {6}}), prism({25, 8, 0, 17, {64}})});
  const auto bolt = combined(CsgOp::intersect, {thread, prism({38, 4, 0, 34, {48}})});
  const auto body = combined(CsgOp::unite, {combined(CsgOp::subtract, std::move(wheel)), nut, bolt});
  return bare_model({.shape = CsgOp::subtract, .children = {body, prism({2.9, 2.9, 26, 34, {6}})}});
}

}  // namespace kerf::lab
