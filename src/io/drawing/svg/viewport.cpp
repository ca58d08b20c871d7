#include "io/drawing/svg/viewport.hpp"

#include <algorithm>

namespace kerf::drawings {
namespace {

constexpr std::array<std::string_view, 2> kSizeAttributes{"width", "height"};

struct ViewBox {
  glm::dvec2 corner, size;
};

std::optional<ViewBox> view_box_of(pugi::xml_node element) {
  SvgScanner scanner(attribute_of(element, "viewBox"));
  if (scanner.at_end()) return std::nullopt;
  const ViewBox box{scanner.point(), scanner.point()};
  if (!(box.size.x > 0 && box.size.y > 0)) throw SvgError("its viewBox has no area");
  return box;
}

/// Maps a box whose corner is at zero into a viewport, by the element's `preserveAspectRatio`.
glm::dmat3 fit_view(pugi::xml_node element, const glm::dvec2& box, const glm::dvec2& viewport) {
  const auto rule = attribute_of(element, "preserveAspectRatio");
  const auto says = [&](std::string_view word) { return rule.find(word) != std::string_view::npos; };
  const auto factors = viewport / box;
  if (says("none")) return scaling(factors);
  const double factor = says("slice") ? std::max(factors.x, factors.y) : std::min(factors.x, factors.y);
  const glm::dvec2 alignment(says("xMin") ? 0 : says("xMax") ? 1 : 0.5, says("YMin") ? 0 : says("YMax") ? 1 : 0.5);
  return affine(glm::dmat2(factor), alignment * (viewport - factor * box));
}

}  // namespace

SvgPage lay_out_page(pugi::xml_node root, double dpi, bool has_percentages) {
  constexpr double kInch = 25.4;
  const auto box = view_box_of(root);
  glm::dvec2 size;
  for (int axis = 0; axis < 2; ++axis) {
    const double view = box ? box->size[axis] : 0;
    const auto length = parse_length(attribute_of(root, kSizeAttributes.at(axis))).value_or(SvgLength{view});
    size[axis] = length.unit.empty()                     ? length.value * kInch / dpi
                 : length.unit == "%" && has_percentages ? length.value / 100 * view * kInch / dpi
                 : length.pixels()                       ? *length.pixels() * kInch / 96
                                                         : view;
  }
  // With no viewBox, OpenSCAD takes a user unit for a millimeter.
  const auto fit = box ? fit_view(root, box->size, size) : glm::dmat3(1);
  // It also subtracts the box's y after it has turned Y up, which moves the drawing the wrong way. Models allow for
  // that.
  const auto view_shift = box ? -glm::dmat2(fit) * box->corner : glm::dvec2(0);
  return {moving(view_shift + glm::dvec2(0, size.y)) * scaling({1, -1}) * fit, view_shift};
}

glm::dmat3 inner_viewport(pugi::xml_node element, pugi::xml_node placer) {
  const auto corner = moving({user_length(element, "x"), user_length(element, "y")});
  const auto box = view_box_of(element);
  if (!box) return corner;
  auto size = box->size;
  for (int axis = 0; axis < 2; ++axis) {
    for (const auto sized : {element, placer}) {
      if (const auto length = parse_length(attribute_of(sized, kSizeAttributes.at(axis))))
        size[axis] = length->pixels().value_or(size[axis]);
    }
  }
  return corner * fit_view(element, box->size, size) * moving(-box->corner);
}

}  // namespace kerf::drawings
