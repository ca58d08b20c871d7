// The numbers of a check, as people read them.
#pragma once

#include "kerf/check.hpp"

namespace kerf {

/// "12.34 ± 0.05": the value has the digits that its error leaves.
std::string to_string(const Estimate& estimate);
/// Three numbers, with the digits that the error leaves and no zeros at their ends.
std::string to_string(const CheckReport::Point& point, double error, const char* separator = ", ");
/// "60 × 40 × 12".
std::string size_of(const CheckReport& report);
/// "base and lid".
std::string names_of(const CheckReport& report, const CheckReport::Pair& pair);

}  // namespace kerf
