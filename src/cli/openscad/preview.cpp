#include "cli/openscad/preview.hpp"

namespace kerf::cli::openscad {
namespace {

// The walk recurses as deep as the model nests, so large locals are kept out of it.
[[gnu::noinline]] void extrude(scad::Element& shape) {
  scad::Element solid{.operation = scad::op::LinearExtrude{.height = 1, .center = true},
                      .location = shape.location,
                      .dimension = 3,
                      .modifiers = std::exchange(shape.modifiers, {})};
  solid.children.push_back(std::move(shape));
  shape = std::move(solid);
}

}  // namespace

void thicken_2d_shapes(scad::Element& element) {
  if (element.is_boolean() && !element.is(scad::op::Plain::render)) {
    for (auto& child : element.children) thicken_2d_shapes(child);
    element.find_dimension();
  } else if (element.dimension == 2) {
    extrude(element);
  }
}

}  // namespace kerf::cli::openscad
