// The numbers of a check, as people read them.
#pragma once

#include <glm/glm.hpp>

#include "kerf/check.hpp"

namespace kerf {

inline CheckReport::Point as_point(const glm::dvec3& v) { return {v.x, v.y, v.z}; }
inline glm::dvec3 as_vector(const CheckReport::Point& p) { return {p[0], p[1], p[2]}; }

/// So many significant digits, with no exponent and no zeros after the last one that counts.
std::string format_figure(double value, int digits = 5);
/// "12.34 ± 0.05": the value has the digits that its error leaves. An error of under 0.03% is left out.
std::string to_string(const Estimate& estimate);
/// Three numbers, with the digits that the error leaves and no zeros at their ends.
std::string to_string(const CheckReport::Point& point, double error, const char* separator = ", ");
/// "60 × 40 × 12".
std::string size_of(const CheckReport& report);
/// "base and lid".
std::string names_of(const CheckReport& report, const CheckReport::Pair& pair);

}  // namespace kerf
