// `dxf_dim` and `dxf_cross`, which read a dimension or the crossing of two lines from a DXF drawing.
#include <cmath>
#include <sstream>

#include "scad/builtins.hpp"
#include "scene/degrees.hpp"
#include "scene/limits.hpp"
#include "util/files.hpp"

namespace kerf::scad {
namespace {

/// An entity's values, by their group codes.
struct DxfEntity {
  static constexpr int kType = 0, kText = 1, kLayer = 8, kAngle = 50, kFlags = 70;

  std::map<int, std::string> groups;
  glm::dvec2 origin;
  double scale;

  [[nodiscard]] std::string text(int code) const { return groups.contains(code) ? groups.at(code) : ""; }
  [[nodiscard]] double number(int code) const { return std::strtod(text(code).c_str(), nullptr); }
  [[nodiscard]] glm::dvec2 point(int i) const { return (glm::dvec2(number(10 + i), number(20 + i)) - origin) * scale; }
};

std::vector<DxfEntity> read_entities(const Parameters& given, std::string_view type) {
  const auto path = given.path_of(given["file"]);
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
    given.warn("cannot read \"{}\"", path);
    return {};
  }
  std::vector<DxfEntity> all;
  std::istringstream lines(read_file(path, limits::kSceneFileBytes));
  std::string value;
  for (int code = 0; lines >> code && std::getline(lines, value) && std::getline(lines, value);) {
    if (code == DxfEntity::kType)
      all.push_back({{}, given["origin"].vector<2>().value_or(glm::dvec2(0)), given["scale"].number_or(1)});
    if (!all.empty()) all.back().groups[code] = value.substr(0, value.find_last_not_of(" \r") + 1);
  }
  const auto layer = given.string("layer");
  std::erase_if(all, [&](const DxfEntity& each) {
    return each.text(DxfEntity::kType) != type || (!layer.empty() && each.text(DxfEntity::kLayer) != layer);
  });
  return all;
}

Value dxf_dim(const Arguments& arguments) {
  enum Kind { rotated, aligned, angular, diameter, radius, ordinate = 6, is_along_x = 64 };
  const Parameters given(arguments, {}, {"file", "layer", "origin", "scale", "name"});
  for (const auto& each : read_entities(given, "DIMENSION")) {
    if (!given.string("name").empty() && each.text(DxfEntity::kText) != given.string("name")) continue;
    const auto flags = static_cast<int>(std::fmin(std::fabs(each.number(DxfEntity::kFlags)), 255));
    const auto span = each.point(4) - each.point(3);
    const auto other = each.point(0) - each.point(5);
    switch (flags % 8) {
      case rotated: return std::abs(glm::dot(span, direction_at(each.number(DxfEntity::kAngle))));
      case aligned: return glm::length(span);
      case angular: return std::abs(atan2_degrees(other.x, other.y) - atan2_degrees(span.x, span.y));
      case diameter:
      case radius: return glm::length(other);
      case ordinate: return each.point(3)[(flags & is_along_x) != 0 ? 0 : 1];
      default: return given.warn("this kind of dimension is not supported");
    }
  }
  return given.warn("the drawing has no such dimension");
}

Value dxf_cross(const Arguments& arguments) {
  const Parameters given(arguments, {}, {"file", "layer", "origin", "scale", "name"});
  if (const auto lines = read_entities(given, "LINE"); lines.size() >= 2) {
    const auto along = lines[0].point(1) - lines[0].point(0);
    const auto across = lines[1].point(1) - lines[1].point(0);
    if (const double area = perp_dot(along, across); area != 0)
      return Value::list(lines[0].point(0) + along * (perp_dot(lines[1].point(0) - lines[0].point(0), across) / area));
  }
  return given.warn("the layer has no two lines that cross");
}

}  // namespace

const BuiltinTable<BuiltinFunction>& dxf_functions() {
  static const BuiltinTable<BuiltinFunction> table{{"dxf_dim", dxf_dim}, {"dxf_cross", dxf_cross}};
  return table;
}

}  // namespace kerf::scad
