// The built-in modules that make a shape.
#include <cmath>

#include "scad/builtins.hpp"
#include "scad/printing.hpp"
#include "util/files.hpp"

namespace kerf::scad {
namespace {

template <int kDimension>
Operation box(const Arguments& arguments, const Resolution& /*resolution*/) {
  const Parameters given(arguments, {"size", "center"});
  const Value& size = given["size"];
  op::Box<kDimension> result{.center = given.flag("center")};
  if (const auto sizes = size.vector<kDimension>(); sizes || size.is_number()) {
    result.size = sizes.value_or(decltype(result.size)(size.number_or(0)));
  } else if (size.is_list()) {
    given.warn("expected a number or a list of {}, found {}", kDimension, excerpt_of(size));
    if constexpr (kDimension == 3) result.size = size.leading_numbers(result.size);
  } else if (!size.is_undefined()) {
    given.reject("size", fmt::format("expected a list of {}, or a number", kDimension));
  }
  return result;
}

/// A diameter comes before a radius.
std::optional<double> radius_of(const Parameters& given, std::string_view radius, std::string_view diameter) {
  if (given[diameter].is_number() && given[radius].is_number())
    given.warn("{} is ignored, as {} is given too", radius, diameter);
  if (given[diameter].is_number()) return given[diameter].number() / 2;
  return given[radius].is_number() ? std::optional(given[radius].number()) : std::nullopt;
}

template <int kDimension>
Operation ball(const Arguments& arguments, const Resolution& resolution) {
  return op::Ball<kDimension>{resolution, radius_of(Parameters(arguments, {"r"}, {"d"}), "r", "d").value_or(1)};
}

Operation cylinder(const Arguments& arguments, const Resolution& resolution) {
  const Parameters given(arguments, {"h", "r1", "r2", "center"}, {"r", "d", "d1", "d2"});
  const auto both = radius_of(given, "r", "d");
  const auto bottom = radius_of(given, "r1", "d1");
  const auto top = radius_of(given, "r2", "d2");
  if (both && (bottom || top)) given.warn("it has a radius for both ends, and another for one");
  return op::Cylinder{resolution, given["h"].number_or(1), bottom.value_or(both.value_or(1)),
                      top.value_or(both.value_or(1)), given.flag("center")};
}

/// An index that names no point is left out.
IndexLists loops_of(const Parameters& given, std::string_view name, size_t point_count) {
  IndexLists loops;
  loops.reserve(given[name].items().size());
  for (const auto& loop : given[name].items()) {
    check_budget();
    loops.emplace_back().reserve(loop.items().size());
    budget.bytes -=
        static_cast<std::int64_t>(sizeof(IndexLists::value_type) + loop.items().size() * sizeof(std::uint32_t));
    for (const auto& index : loop.items()) {
      if (const double i = index.number_or(0); i > -1 && i < static_cast<double>(point_count)) {
        loops.back().push_back(static_cast<std::uint32_t>(i));
      } else {
        given.reject(name,
                     fmt::format("{} has no point {}: it has {}", given.callee->text, to_text(index), point_count));
      }
    }
  }
  return loops;
}

template <int kDimension>
Operation polytope(const Parameters& given, std::string_view loops) {
  const auto points = given["points"].items();
  op::Polytope<kDimension> result{.loops = loops_of(given, loops, points.size())};
  budget.bytes -= static_cast<std::int64_t>(points.size() * sizeof(glm::dvec3));
  for (const auto& value : points) {
    const auto point = kDimension == 3 || value.items().size() == 2 ? value.point() : std::nullopt;
    result.points.emplace_back(point.value_or(glm::dvec3(NAN)));
  }
  return result;
}

Operation polyhedron(const Arguments& arguments, const Resolution& /*resolution*/) {
  const Parameters given(arguments, {"points", "faces", "convexity"}, {"triangles"});
  const bool is_old_form = given["faces"].is_undefined() && !given["triangles"].is_undefined() &&
                           given.environment.has_removed_feature(given.location, "polyhedron(triangles)", "faces");
  return polytope<3>(given, is_old_form ? "triangles" : "faces");
}

Operation polygon(const Arguments& arguments, const Resolution& /*resolution*/) {
  return polytope<2>(Parameters(arguments, {"points", "paths", "convexity"}), "paths");
}

Operation import_file(const Arguments& arguments, const Resolution& resolution) {
  const Parameters given(arguments, {"file", "layer", "convexity", "origin", "scale"},
                         {"width", "height", "filename", "layername", "center", "dpi", "id"});
  const auto either = [&](std::string_view name, std::string_view old) -> const Value& {
    return given[given[name].is_undefined() ? old : name];
  };
  const auto text_of = [](const Value& value) {
    return value.is_undefined() ? std::nullopt : std::optional(to_plain_text(value));
  };
  const auto positive_or = [&](std::string_view name, double fallback) {
    return given[name].number_or(0) > 0 ? given[name].number() : fallback;
  };
  op::Import result{.resolution = resolution,
                    .file = given.path_of(either("file", "filename")),
                    .layer = text_of(either("layer", "layername")),
                    .id = text_of(given["id"]),
                    .origin = given["origin"].vector<2>().value_or(glm::dvec2(0)),
                    .scale = positive_or("scale", 1),
                    .dpi = positive_or("dpi", 72),
                    .center = given.flag("center")};
  given.require_snapshot_for({"id"});
  if (given.environment.dialect == Dialect::csg && given["center"].is_boolean() && result.layer != "")
    given.require_snapshot();
  // 2021.01 centers only an SVG, and has no layers in one.
  if (!result.as_snapshot()) extension_of(result.file) == ".svg" ? result.layer.reset() : void(result.center = false);
  return result;
}

Operation surface(const Arguments& arguments, const Resolution& /*resolution*/) {
  const Parameters given(arguments, {"file", "center", "convexity"}, {"invert"});
  return op::Surface{given.path_of(given["file"]), given.flag("center"), given.flag("invert")};
}

}  // namespace

const BuiltinTable<BuiltinModule>& primitive_modules() {
  static const BuiltinTable<BuiltinModule> table{
      {"cube", box<3>},           {"square", box<2>},         {"sphere", ball<3>},         {"circle", ball<2>},
      {"cylinder", cylinder},     {"polyhedron", polyhedron}, {"polygon", polygon},        {"text", text_module},
      {"surface", surface},       {"import", import_file},    {"import_stl", import_file}, {"import_off", import_file},
      {"import_dxf", import_file}};
  return table;
}

}  // namespace kerf::scad
