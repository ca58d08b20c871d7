#pragma once

#include <fmt/core.h>

#include <map>

#include "io/xml.hpp"

namespace kerf::meshes {

/// The `unit` of a 3MF or AMF file's root, in millimeters.
inline double stated_unit(const XmlFile& xml) {
  static const std::map<std::string_view, double> units{{"micron", 1e-3},   {"millimeter", 1}, {"", 1},
                                                        {"centimeter", 10}, {"inch", 25.4},    {"foot", 304.8},
                                                        {"feet", 304.8},    {"meter", 1e3}};
  const auto name = attribute_of(xml.root(), "unit");
  if (!units.contains(name)) xml.fail_at(xml.root(), fmt::format("unknown unit \"{}\"", name));
  return units.at(name);
}

}  // namespace kerf::meshes
