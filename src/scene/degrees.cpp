#include "scene/degrees.hpp"

#include <cmath>
#include <numbers>

namespace kerf {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;
constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

/// Into [0, period). Not a number, once a double no longer tells one turn from the next.
double reduced(double angle, double period) {
  return std::abs(angle) < 360 * 0x1p52 ? angle - period * std::floor(angle / period) : NAN;
}

/// Of an angle from 0 to 90 degrees, which is given with its complement.
double first_quadrant_sine(double angle, double complement) {
  if (angle == 30) return 0.5;
  if (angle == 45) return std::numbers::sqrt2 / 2;
  if (angle == 60) return std::numbers::sqrt3 / 2;
  return angle < 45 ? std::sin(angle * kRadiansPerDegree) : std::cos(complement * kRadiansPerDegree);
}

double whole_if_exact(double radians, double (*forward)(double), double x) {
  const double degrees = radians * kDegreesPerRadian;
  return forward(std::round(degrees)) == x ? std::round(degrees) : degrees;
}

}  // namespace

double sin_degrees(double angle) {
  angle = reduced(angle, 360);
  const double sign = angle >= 180 ? -1 : 1;
  if (angle >= 180) angle -= 180;
  if (angle > 90) angle = 180 - angle;
  return sign * first_quadrant_sine(angle, 90 - angle);
}

double cos_degrees(double angle) {
  angle = reduced(angle, 360);
  const double sign = angle > 90 && angle <= 270 ? -1 : 1;
  if (angle >= 180) angle -= 180;
  if (angle > 90) angle = 180 - angle;
  return sign * first_quadrant_sine(90 - angle, angle);
}

double tan_degrees(double angle) {
  const double of_pole = std::fmod(std::floor(angle / 180), 2) == 0 ? 1 : -1;
  angle = reduced(angle, 180);
  if (angle == 0 || angle == 90) return of_pole * (angle == 0 ? 0 : HUGE_VAL);
  const double sign = angle > 90 ? -1 : 1;
  if (angle > 90) angle = 180 - angle;
  return sign * (angle == 30   ? std::numbers::inv_sqrt3
                 : angle == 45 ? 1
                 : angle == 60 ? std::numbers::sqrt3
                               : std::tan(angle * kRadiansPerDegree));
}

double asin_degrees(double x) { return whole_if_exact(std::asin(x), sin_degrees, x); }
double acos_degrees(double x) { return whole_if_exact(std::acos(x), cos_degrees, x); }
double atan_degrees(double x) { return whole_if_exact(std::atan(x), tan_degrees, x); }

double atan2_degrees(double y, double x) {
  const double degrees = std::atan2(y, x) * kDegreesPerRadian;
  return std::abs(degrees - std::round(degrees)) < 3e-14 ? std::round(degrees) : degrees;
}

/// Rodrigues' formula.
glm::dmat3 rotation_matrix(double angle, const glm::dvec3& axis) {
  const double square = glm::dot(axis, axis);
  if (!(square > 0)) return glm::dmat3(1);
  const auto turn = direction_at(angle);
  const auto s = glm::normalize(axis) * turn.y;
  return glm::outerProduct(axis * ((1 - turn.x) / square), axis) +
         glm::dmat3(turn.x, s.z, -s.y, -s.z, turn.x, s.x, s.y, -s.x, turn.x);
}

glm::dmat3 rotation_matrix(const glm::dvec3& angles) {
  glm::dmat3 product(1);
  for (int axis = 2; axis >= 0; --axis) {
    const auto turn = direction_at(angles[axis]);
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    glm::dmat3 one(1);
    one[u][u] = one[v][v] = turn.x;
    one[v][u] = -(one[u][v] = turn.y);
    product *= one;
  }
  return product;
}

}  // namespace kerf
