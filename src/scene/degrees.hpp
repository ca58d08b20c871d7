// Trigonometry in degrees. It is exact where the result is a simple number, so faces along the axes stay there.
#pragma once

#include <glm/glm.hpp>

namespace kerf {

double sin_degrees(double angle);
double cos_degrees(double angle);
double tan_degrees(double angle);

// A whole number of degrees comes back whole.
double asin_degrees(double x);
double acos_degrees(double x);
double atan_degrees(double x);
double atan2_degrees(double y, double x);

inline glm::dvec2 direction_at(double angle) { return {cos_degrees(angle), sin_degrees(angle)}; }

/// The identity, if the axis is zero.
glm::dmat3 rotation_matrix(double angle, const glm::dvec3& axis);
/// About X, then Y, then Z.
glm::dmat3 rotation_matrix(const glm::dvec3& angles);

}  // namespace kerf
