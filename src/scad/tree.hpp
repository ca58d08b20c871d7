// The evaluated model: the tree that a `.csg` file spells out, with the source of each element.
#pragma once

#include <glm/glm.hpp>
#include <variant>

#include "modeling/text.hpp"
#include "scad/rules.hpp"
#include "scad/syntax.hpp"
#include "scene/node.hpp"

namespace kerf::scad {

/// `$fn`, `$fa`, `$fs` and `$fe`, and the rules that make facets of them.
struct Resolution {
  double fn = 0, fa = 12, fs = 2, fe = 0;
  const Rules* rules = &kRules2021;

  /// How many facets a circle of that radius gets.
  [[nodiscard]] int sides(double radius) const;
  /// And an arc of it.
  [[nodiscard]] int arc_sides(double radius, double degrees) const;
  void fields(auto&& field) const {
    field("$fn", fn);
    // It also tells the reader of a `.csg` which rules hold.
    if (rules->is_snapshot) field("$fe", fe);
    field("$fa", fa);
    field("$fs", fs);
  }
};

using IndexLists = std::vector<std::vector<std::uint32_t>>;

/// Each operation has the name and the `fields` of its `.csg` node.
namespace op {

/// An operation whose name says it all.
enum class Plain { group, unite, difference, intersection, render, hull, minkowski, fill };

struct Transform {
  static constexpr auto kName = "multmatrix";
  glm::dmat4 matrix{1};
  void fields(auto&& field) const { field("", matrix); }
};

/// A negative channel means that none was given.
struct Color {
  static constexpr auto kName = "color";
  glm::dvec4 rgba{-1, -1, -1, 1};
  void fields(auto&& field) const { field("", rgba); }
};

template <int kDimension>
struct Box {
  static constexpr auto kName = kDimension == 3 ? "cube" : "square";
  glm::vec<kDimension, double> size{1};
  bool center = false;
  void fields(auto&& field) const {
    field("size", size);
    field("center", center);
  }
};

template <int kDimension>
struct Ball {
  static constexpr auto kName = kDimension == 3 ? "sphere" : "circle";
  Resolution resolution;
  double radius = 1;
  void fields(auto&& field) const {
    resolution.fields(field);
    field("r", radius);
  }
};

struct Cylinder {
  static constexpr auto kName = "cylinder";
  Resolution resolution;
  double height = 1, radius = 1, top_radius = 1;
  bool center = false;
  void fields(auto&& field) const {
    resolution.fields(field);
    field("h", height);
    field("r1", radius);
    field("r2", top_radius);
    field("center", center);
  }
};

template <int kDimension>
struct Polytope {
  static constexpr auto kName = kDimension == 3 ? "polyhedron" : "polygon";
  std::vector<glm::vec<kDimension, double>> points;
  IndexLists loops;  ///< A polygon with none has one through all its points.
  void fields(auto&& field) const {
    field("points", points);
    field(kDimension == 3 ? "faces" : "paths", loops);
  }
};

using Cube = Box<3>;
using Square = Box<2>;
using Sphere = Ball<3>;
using Circle = Ball<2>;
using Polyhedron = Polytope<3>;
using Polygon = Polytope<2>;

struct LinearExtrude {
  static constexpr auto kName = "linear_extrude";
  Resolution resolution;
  double height = 100, twist = 0;
  glm::dvec2 scale{1};
  glm::dvec3 direction{0, 0, 1};
  std::optional<double> slices, segments;
  bool center = false;

  [[nodiscard]] bool is_prism() const { return twist == 0 && scale == glm::dvec2(1); }
  /// From a sheet, between z = 0 and 1, to the extrusion.
  [[nodiscard]] glm::dmat4 stretch() const;
  void fields(auto&& field) const {
    field("height", height);
    if (direction != glm::dvec3(0, 0, 1)) field("v", direction);
    field("center", center);
    if (twist != 0) field("twist", twist);
    if (slices) field("slices", *slices);
    if (segments) field("segments", *segments);
    field("scale", scale);
    resolution.fields(field);
  }
};

struct RotateExtrude {
  static constexpr auto kName = "rotate_extrude";
  Resolution resolution;
  double angle = 360;  ///< In (-360, 360].
  std::optional<double> start;

  /// With no `start`, a full turn starts at -X and a partial one at +X.
  [[nodiscard]] double first_angle() const { return start.value_or(angle == 360 ? 180 : 0); }
  void fields(auto&& field) const {
    field("angle", angle);
    if (start) field("start", *start);
    resolution.fields(field);
  }
};

struct Offset {
  static constexpr auto kName = "offset";
  Resolution resolution;
  double distance = 1;
  bool is_round = true, chamfer = false;
  void fields(auto&& field) const {
    field(is_round ? "r" : "delta", distance);
    if (!is_round) field("chamfer", chamfer);
    resolution.fields(field);
  }
};

struct Projection {
  static constexpr auto kName = "projection";
  bool cut = false;
  void fields(auto&& field) const { field("cut", cut); }
};

struct Resize {
  static constexpr auto kName = "resize";
  glm::dvec3 size{0}, automatic{0};
  void fields(auto&& field) const {
    field("newsize", size);
    field("auto", automatic);
  }
};

struct Roof {
  static constexpr auto kName = "roof";
  Resolution resolution;
  std::string method;
  void fields(auto&& field) const {
    field("method", method);
    resolution.fields(field);
  }
};

struct Text {
  static constexpr auto kName = "text";
  Resolution resolution;
  std::shared_ptr<const modeling::TextStyle> style;
  std::string text;
  void fields(auto&& field) const {
    // OpenSCAD writes `text = ` without escapes, and so it is read.
    field(text.find_first_of("\"\\\n\t\r") == std::string::npos ? "text" : "", text);
    field("size", style->size);
    field("spacing", style->spacing);
    field("font", style->font);
    if (!style->direction.empty()) field("direction", style->direction);
    field("language", style->language);
    if (!style->script.empty()) field("script", style->script);
    field("halign", style->halign);
    field("valign", style->valign);
    resolution.fields(field);
  }
};

struct Import {
  static constexpr auto kName = "import";
  Resolution resolution;
  std::string file;
  std::optional<std::string> layer, id;
  glm::dvec2 origin{0};
  double scale = 1, dpi = 72;
  bool center = false;

  [[nodiscard]] bool as_snapshot() const { return resolution.rules->has_later_import; }
  /// A `.csg` tells the versions apart: the snapshots always write `center`, and 2021.01 always writes `layer`.
  void fields(auto&& field) const {
    field("file", file);
    if (center || as_snapshot()) field("center", center);
    if (dpi != 72) field("dpi", dpi);
    if (layer || !as_snapshot()) field("layer", layer.value_or(""));
    if (id) field("id", *id);
    field("origin", origin);
    field("scale", scale);
    resolution.fields(field);
  }
};

struct Surface {
  static constexpr auto kName = "surface";
  std::string file;
  bool center = false, invert = false;
  void fields(auto&& field) const {
    field("file", file);
    field("center", center);
    field("invert", invert);
  }
};

}  // namespace op

using Operation = std::variant<op::Plain, op::Transform, op::Color, op::Cube, op::Square, op::Sphere, op::Circle,
                               op::Cylinder, op::Polyhedron, op::Polygon, op::LinearExtrude, op::RotateExtrude,
                               op::Offset, op::Projection, op::Resize, op::Roof, op::Text, op::Import, op::Surface>;

/// What one statement made.
struct Element {
  Operation operation;
  std::vector<Element> children;
  Symbol name = nullptr;  ///< As called. Null for the root.
  Location location;
  std::uint64_t hash = 0;  ///< Of its geometry, once that is known.
  int dimension = 0;       ///< 2, 3, or 0 if it holds no geometry.
  Modifiers modifiers;
  bool is_user_module = false;

  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&operation);
  }
  [[nodiscard]] bool is(op::Plain plain) const { return as<op::Plain>() != nullptr && *as<op::Plain>() == plain; }
  /// How it combines its children before its own operation.
  [[nodiscard]] CsgOp combination() const {
    return is(op::Plain::difference) ? CsgOp::subtract : is(op::Plain::intersection) ? CsgOp::intersect : CsgOp::unite;
  }
  /// Whether it does no more than combine, move and color its children.
  [[nodiscard]] bool is_boolean() const {
    return as<op::Plain>() != nullptr ? *as<op::Plain>() <= op::Plain::render
                                      : as<op::Transform>() != nullptr || as<op::Color>() != nullptr;
  }
  /// Its own, or the identity. That of a 2D element leaves z alone.
  [[nodiscard]] glm::dmat4 matrix() const;
  /// The file that it reads, or null.
  [[nodiscard]] const std::string* file() const;
  [[nodiscard]] bool takes_children() const;
  /// That of the children that count: 2 or 3.
  [[nodiscard]] int child_dimension() const;
  /// Sets `dimension`, from those of the children.
  void find_dimension();
  /// "file:line:column: name".
  [[nodiscard]] std::string description() const;
};

std::string_view name_of(const Operation& operation);

/// Calls `field(name, value)` for each argument of the `.csg` node.
void for_each_field(const Operation& operation, auto&& field) {
  std::visit(
      [&](const auto& each) {
        if constexpr (std::is_class_v<std::decay_t<decltype(each)>>) each.fields(field);
      },
      operation);
}

}  // namespace kerf::scad
