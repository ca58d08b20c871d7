// `dxf_dim` and `dxf_cross`, which read a dimension or the crossing of two lines from a DXF drawing.
#include <algorithm>
#include <cmath>

#include "io/drawing/dxf/records.hpp"
#include "scad/builtins.hpp"
#include "scene/degrees.hpp"

namespace kerf::scad {
namespace {

using drawings::DxfRecord;

/// Gives `find` the entities of one type in the file and layer that the call names, and a function for their points.
Value search_drawing(const Arguments& arguments, std::string_view type, const auto& find) {
  const Parameters given(arguments, {}, {"file", "layer", "origin", "scale", "name"});
  const auto path = given.path_of(given["file"]);
  const auto layer = given.string("layer");
  const auto origin = given["origin"].vector<2>().value_or(glm::dvec2(0));
  const double scale = given["scale"].number_or(1);
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
    return given.warn("cannot read \"{}\"", path);
  try {
    const drawings::DxfFile file(path);
    std::vector<DxfRecord> entities;
    std::ranges::copy_if(file.records(), std::back_inserter(entities), [&](const DxfRecord& each) {
      return each.type() == type && (layer.empty() || each.text(drawings::kDxfLayer) == layer);
    });
    return find(given, entities, [&](const DxfRecord& entity, int i) { return (entity.point(i) - origin) * scale; });
  } catch (const Error& error) {
    return given.warn("{}", error.what());
  }
}

Value dxf_dim(const Arguments& arguments) {
  enum Kind { rotated, aligned, angular, diameter, radius, ordinate = 6, is_along_x = 64 };
  return search_drawing(
      arguments, "DIMENSION",
      [](const Parameters& given, const std::vector<DxfRecord>& dimensions, const auto& point) -> Value {
        for (const auto& each : dimensions) {
          if (!given.string("name").empty() && each.text(drawings::kDxfText) != given.string("name")) continue;
          const glm::dvec2 span = point(each, 4) - point(each, 3);
          const glm::dvec2 other = point(each, 0) - point(each, 5);
          switch (each.flags() % 8) {
            case rotated: return std::abs(glm::dot(span, direction_at(each.number(drawings::kDxfAngle))));
            case aligned: return glm::length(span);
            case angular: return std::abs(atan2_degrees(other.x, other.y) - atan2_degrees(span.x, span.y));
            case diameter:
            case radius: return glm::length(other);
            case ordinate: return point(each, 3)[(each.flags() & is_along_x) != 0 ? 0 : 1];
            default: return given.warn("this kind of dimension is not supported");
          }
        }
        return given.warn("the drawing has no such dimension");
      });
}

Value dxf_cross(const Arguments& arguments) {
  return search_drawing(arguments, "LINE",
                        [](const Parameters& given, const std::vector<DxfRecord>& lines, const auto& point) -> Value {
                          if (lines.size() >= 2) {
                            const glm::dvec2 start = point(lines[0], 0);
                            const glm::dvec2 along = point(lines[0], 1) - start;
                            const glm::dvec2 across = point(lines[1], 1) - point(lines[1], 0);
                            if (const double area = perp_dot(along, across); area != 0)
                              return Value::list(start + along * (perp_dot(point(lines[1], 0) - start, across) / area));
                          }
                          return given.warn("the layer has no two lines that cross");
                        });
}

}  // namespace

const BuiltinTable<BuiltinFunction>& dxf_functions() {
  static const BuiltinTable<BuiltinFunction> table{{"dxf_dim", dxf_dim}, {"dxf_cross", dxf_cross}};
  return table;
}

}  // namespace kerf::scad
