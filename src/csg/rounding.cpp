#include "csg/rounding.hpp"

#include <cmath>

namespace kerf {
namespace {

/// Half a unit in the sixth digit. A value of 1 is assumed to have been at most 1, as a cosine is.
double six_digit_error(double value) {
  value = std::abs(value);
  if (value == 0) return 0;
  if (value == 1) return 5e-7;
  return 5e-6 * std::pow(10.0, std::floor(std::log10(value)));
}

glm::dmat4 absolute(const glm::dmat4& m) { return {glm::abs(m[0]), glm::abs(m[1]), glm::abs(m[2]), glm::abs(m[3])}; }

glm::dvec4 errors_of(const glm::dvec3& v) {
  return {six_digit_error(v.x), six_digit_error(v.y), six_digit_error(v.z), 0};
}

}  // namespace

Rounding Rounding::through(const glm::dmat4& outer, const glm::dmat4& inner) const {
  if (inner == glm::dmat4(1)) return *this;
  glm::dmat4 own(0);
  // A plain translation has an exact identity for its linear part.
  const int first = glm::dmat3(inner) == glm::dmat3(1) ? 3 : 0;
  for (int column = first; column < 4; ++column) own[column] = errors_of(inner[column]);
  Rounding below;
  below.error_ = error_ * absolute(inner) + absolute(outer) * own;
  return below;
}

glm::dvec3 Rounding::of(const Bounds& extent, const glm::dmat4& transform) const {
  return error_ * glm::dvec4(extent.reach(), 1) + absolute(transform) * errors_of(extent.reach());
}

}  // namespace kerf
