// The built-in modules that work on their children.
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

#include "io/colors.hpp"
#include "scad/builtins.hpp"
#include "scad/printing.hpp"
#include "scene/degrees.hpp"

namespace kerf::scad {
namespace {

template <op::Plain kOperation>
Operation plain(const Arguments& arguments, const Resolution& /*resolution*/) {
  if (arguments.size() > 0) Parameters(arguments, {"convexity"});  // NOLINT(bugprone-unused-raii): for its warnings.
  return kOperation;
}

/// Two or three numbers; with two, z is `z`.
std::optional<glm::dvec3> vector_of(const Parameters& given, double z) {
  const auto vector = given["v"].point(z);
  if (!vector) given.warn("expected a list of 2 or 3 numbers, found {}", excerpt_of(given["v"]));
  return vector;
}

Operation translate(const Arguments& arguments, const Resolution& /*resolution*/) {
  const Parameters given(arguments, {"v"});
  auto offset = vector_of(given, 0).value_or(glm::dvec3(0));
  if (!std::isfinite(offset.x + offset.y + offset.z)) {
    given.ignore("v", "finite numbers");
    offset = glm::dvec3(0);
  }
  return op::Transform{glm::translate(glm::dmat4(1), offset)};
}

Operation scale(const Arguments& arguments, const Resolution& /*resolution*/) {
  const Parameters given(arguments, {"v"});
  const auto factors = given["v"].is_number() ? glm::dvec3(given["v"].number())
                                              : vector_of(given, 1).value_or(given["v"].leading_numbers(glm::dvec3(1)));
  glm::dmat4 matrix(1);
  for (int i = 0; i < 3; ++i) matrix[i][i] = factors[i];
  return op::Transform{matrix};
}

Operation mirror(const Arguments& arguments, const Resolution& /*resolution*/) {
  const Parameters given(arguments, {"v"});
  const auto normal = vector_of(given, 0).value_or(given["v"].leading_numbers({1, 0, 0}));
  if (normal == glm::dvec3(0)) return op::Transform{};
  return op::Transform{glm::dmat3(1) - glm::outerProduct(2.0 * normal, normal) / glm::dot(normal, normal)};
}

Operation rotate(const Arguments& arguments, const Resolution& /*resolution*/) {
  const Parameters given(arguments, {"a", "v"});
  const auto finite_angle = [&](const Value& angle, double fallback = 0) {
    if (!std::isfinite(angle.number_or(NAN))) given.warn("expected an angle, found {}", excerpt_of(angle));
    return angle.number_or(fallback);
  };
  if (!given["a"].is_list()) {
    const auto axis = given["v"].point();
    if (!axis) given.ignore("v", "a list of 2 or 3 numbers");
    return op::Transform{rotation_matrix(finite_angle(given["a"]), axis.value_or(glm::dvec3(0, 0, 1)))};
  }
  const auto angles = given["a"].items();
  given.ignore("v", "no axis with a list of angles");
  if (angles.size() > 3) given.warn("only three angles count");
  glm::dvec3 euler(0);
  // In OpenSCAD one that is no number repeats the next.
  for (int i = std::min<int>(std::ssize(angles), 3); i-- > 0;)
    euler[i] = finite_angle(angles[i], i < 2 ? euler[i + 1] : 0);
  return op::Transform{rotation_matrix(euler)};
}

Operation multmatrix(const Arguments& arguments, const Resolution& /*resolution*/) {
  const Parameters given(arguments, {"m"});
  const auto rows = given["m"].items();
  glm::dmat4 matrix(1);
  for (int row = 0; row < std::min<int>(std::ssize(rows), 4); ++row) {
    const auto entries = rows[row].items();
    for (int column = 0; column < std::min<int>(std::ssize(entries), 4); ++column)
      matrix[column][row] = entries[column].number_or(matrix[column][row]);
  }
  matrix /= matrix[3][3];
  for (int column = 0; column < 4; ++column) matrix[column][3] = column == 3 ? 1 : 0;
  return op::Transform{matrix};
}

Operation color(const Arguments& arguments, const Resolution& /*resolution*/) {
  const Parameters given(arguments, {"c", "alpha"});
  op::Color result;
  const Value& value = given["c"];
  for (int i = 0; i < 4 && value.is_list(); ++i)
    result.rgba[i] = i < std::ssize(value.items()) ? value.items()[i].number_or(0) : 1;
  if (value.is_string()) {
    const auto named = parse_color(value.text());
    if (!named) given.ignore("c", "a color's name in CSS, or a form such as \"#ff8000\"");
    result.rgba = named.value_or(result.rgba);
  }
  result.rgba.a = given["alpha"].number_or(result.rgba.a);
  const auto checked = value.is_list() ? result.rgba : glm::dvec4(result.rgba.a);
  if (given.environment.dialect == Dialect::scad && checked != glm::clamp(checked, 0.0, 1.0))
    given.warn("expected numbers from 0 to 1");
  return result;
}

std::optional<double> count_of(const Value& value, double least) {
  return std::isfinite(value.number_or(NAN)) && value.number() >= least ? std::optional(std::floor(value.number()))
                                                                        : std::nullopt;
}

double finite_or(const Value& value, double fallback) {
  return std::isfinite(value.number_or(NAN)) ? value.number() : fallback;
}

/// The value of a parameter that has a short name too. The long one comes first.
const Value& either_name(const Parameters& given, std::string_view name, std::string_view alias) {
  if (given[name].is_undefined()) return given[alias];
  given.ignore(alias, fmt::format("only one of it and {}", name));
  return given[name];
}

Operation linear_extrude(const Arguments& arguments, const Resolution& resolution) {
  arguments.require_snapshot_for({"v", "segments"});
  const auto given =
      resolution.rules->is_snapshot
          ? Parameters(arguments, {"height", "v", "scale", "center", "twist", "slices", "segments"}, {"convexity", "h"})
          : Parameters(arguments, {"height", "layer"},
                       {"center", "twist", "slices", "scale", "convexity", "file", "origin"});
  if (given["height"].is_undefined()) given.require_snapshot_for({"h"});
  const auto direction = given["v"].vector<3>();
  if (!direction) given.ignore("v", "a list of 3 numbers");
  const Value& height = resolution.rules->is_snapshot ? either_name(given, "height", "h") : given["height"];
  op::LinearExtrude result{.resolution = resolution,
                           .height = std::max(finite_or(height, direction ? glm::length(*direction) : 100), 0.0),
                           .twist = finite_or(given["twist"], 0),
                           .direction = direction.value_or(glm::dvec3(0, 0, 1)),
                           .slices = count_of(given["slices"], 1),
                           .segments = count_of(given["segments"], 0),
                           .center = given.flag("center")};
  if (resolution.rules->clamps_slices && finite_or(given["slices"], 1) < 1) result.slices = 1;
  const auto scales = given["scale"].is_number() ? glm::dvec2(given["scale"].number())
                                                 : given["scale"].vector<2>().value_or(glm::dvec2(NAN));
  std::isfinite(scales.x + scales.y) ? void(result.scale = glm::max(scales, 0.0))
                                     : given.ignore("scale", "one or two finite numbers");
  return result;
}

Operation rotate_extrude(const Arguments& arguments, const Resolution& resolution) {
  arguments.require_snapshot_for({"start", "a"});
  if (arguments.size() > 0 && arguments.written[0].label == nullptr && arguments[0].is_number())
    arguments.environment.require_snapshot(arguments.location, "takes no angle as the first argument");
  const auto given = resolution.rules->is_snapshot
                         ? Parameters(arguments, {"angle", "start"}, {"convexity", "a"})
                         : Parameters(arguments, {"file", "layer", "origin", "scale"}, {"convexity", "angle"});
  const double angle = finite_or(either_name(given, "angle", "a"), NAN);
  op::RotateExtrude result{resolution, std::abs(angle) < 360 ? angle : 360};
  if (resolution.rules->starts_given_angle_at_x) result.start = finite_or(given["start"], std::isnan(angle) ? 180 : 0);
  return result;
}

Operation fill(const Arguments& arguments, const Resolution& resolution) {
  arguments.require_snapshot();
  return plain<op::Plain::fill>(arguments, resolution);
}

Operation offset(const Arguments& arguments, const Resolution& resolution) {
  const Parameters given(arguments, {"r"}, {"delta", "chamfer"});
  if (given["r"].is_number() || !given["delta"].is_number()) return op::Offset{resolution, given["r"].number_or(1)};
  return op::Offset{resolution, given["delta"].number(), false, given.flag("chamfer")};
}

Operation resize(const Arguments& arguments, const Resolution& /*resolution*/) {
  const Parameters given(arguments, {"newsize", "auto", "convexity"});
  op::Resize result{.automatic = glm::dvec3(given.flag("auto") ? 1 : 0)};
  const auto sizes = given["newsize"].items();
  const auto automatic = given["auto"].items();
  for (int i = 0; i < 3; ++i) {
    if (i < std::ssize(sizes)) result.size[i] = sizes[i].number_or(0);
    if (i < std::ssize(automatic)) result.automatic[i] = automatic[i].is_true() ? 1 : 0;
  }
  return result;
}

Operation projection(const Arguments& arguments, const Resolution& /*resolution*/) {
  return op::Projection{Parameters(arguments, {"cut"}, {"convexity"}).flag("cut")};
}

Operation roof(const Arguments& arguments, const Resolution& resolution) {
  arguments.require_snapshot();
  const Parameters given(arguments, {"method"}, {"convexity"});
  if (given.string("method") == "straight") return op::Roof{resolution, "straight"};
  if (given.string("method") != "voronoi") given.ignore("method", R"("voronoi" or "straight")");
  return op::Roof{resolution, "voronoi"};
}

}  // namespace

std::optional<op::Import> extruded_file(const Arguments& arguments, const Resolution& resolution) {
  const auto named = [&](std::string_view name) { return arguments.named(name); };
  const bool is_first = arguments.size() > 0 && arguments.written[0].label == nullptr && arguments[0].is_string();
  const auto file = is_first ? arguments[0] : named("file");
  if (!file.is_string() || file.text().empty()) return std::nullopt;
  if (!arguments.environment.has_removed_feature(arguments.location, "file of an extrusion", "import as its child"))
    return std::nullopt;
  const double factor =
      named("scale").items().empty() ? named("scale").number_or(1) : named("scale").items()[0].number_or(1);
  return op::Import{.resolution = resolution,
                    .file = arguments.path_of(file),
                    .layer = named("layer").is_string() ? std::optional(named("layer").text()) : std::nullopt,
                    .origin = named("origin").vector<2>().value_or(glm::dvec2(0)),
                    .scale = factor > 0 ? factor : 1};
}

const BuiltinTable<BuiltinModule>& operator_modules() {
  using enum op::Plain;
  static const BuiltinTable<BuiltinModule> table{{"group", plain<group>},
                                                 {"union", plain<unite>},
                                                 {"difference", plain<difference>},
                                                 {"intersection", plain<intersection>},
                                                 {"render", plain<render>},
                                                 {"hull", plain<hull>},
                                                 {"minkowski", plain<minkowski>},
                                                 {"fill", scad::fill},
                                                 {"translate", translate},
                                                 {"scale", scale},
                                                 {"mirror", mirror},
                                                 {"rotate", rotate},
                                                 {"multmatrix", multmatrix},
                                                 {"color", color},
                                                 {"offset", offset},
                                                 {"resize", resize},
                                                 {"projection", projection},
                                                 {"roof", roof},
                                                 {"linear_extrude", linear_extrude},
                                                 {"dxf_linear_extrude", linear_extrude},
                                                 {"rotate_extrude", rotate_extrude},
                                                 {"dxf_rotate_extrude", rotate_extrude}};
  return table;
}

}  // namespace kerf::scad
