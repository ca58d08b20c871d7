#include "io/mesh/threemf/slice_stack.hpp"

#include "modeling/region.hpp"
#include "modeling/sweeps.hpp"

namespace kerf::meshes {
namespace {

struct SliceLayer {
  std::vector<Outline> outlines;
  double bottom = 0, top = 0;
};

/// The stack in `xml` that the attribute `slicestackid` of `user`, in `user_xml`, names.
pugi::xml_node find_slice_stack(const XmlFile& xml, const XmlFile& user_xml, pugi::xml_node user) {
  const size_t id = user_xml.index(user, find_attribute(user, "slicestackid").name());
  for (const auto stack : children_named(child_named(xml.root(), "resources"), "slicestack")) {
    if (xml.index(stack, "id") == id) return stack;
  }
  user_xml.fail_at(user, fmt::format("there is no slice stack {}", id));
}

std::vector<Outline> read_slice_outlines(const Source& source, const XmlFile& xml, pugi::xml_node slice) {
  Outline vertices;
  for (const auto vertex : children_named(child_named(slice, "vertices"), "vertex")) {
    vertices.emplace_back(xml.number(vertex, "x"), xml.number(vertex, "y"));
    if (glm::length(vertices.back()) > limits::kMagnitude)
      xml.fail_at(vertex, fmt::format("it is past the limit of {:g}", limits::kMagnitude));
  }
  std::vector<Outline> outlines;
  for (const auto polygon : children_named(slice, "polygon")) {
    Outline outline;
    for (const auto segment : children_named(polygon, "segment"))
      outline.push_back(vertices[xml.index(segment, "v2", vertices.size())]);
    if (!outline.empty() && outline.back() == vertices[xml.index(polygon, "startv", vertices.size())]) {
      outlines.push_back(std::move(outline));
    } else {
      source.warn("the open lines in its slices have no surface to draw");
    }
  }
  return outlines;
}

/// A slice that repeats the one below only makes that layer taller.
void append_slice_layers(const Source& source, const XmlFile& xml, pugi::xml_node stack,
                         std::vector<SliceLayer>& layers) {
  for (const auto slice : children_named(stack, "slice")) {
    throw_if_stopped(source.options.stop);
    SliceLayer layer{read_slice_outlines(source, xml, slice), layers.back().top, xml.number(slice, "ztop")};
    if (layer.top < layer.bottom) xml.fail_at(slice, "its ztop is below that of the slice before it");
    if (layer.outlines == layers.back().outlines) {
      layers.back().top = layer.top;
    } else if (layer.top > layer.bottom) {
      layers.push_back(std::move(layer));
    }
  }
}

}  // namespace

Triangles extrude_slice_stack(const Source& source, const XmlFile& xml, pugi::xml_node object,
                              const PartFinder& find_part) {
  const auto stack = find_slice_stack(xml, xml, object);
  const double bottom = stack.attribute("zbottom").empty() ? 0 : xml.number(stack, "zbottom");
  std::vector<SliceLayer> layers{{.bottom = bottom, .top = bottom}};
  append_slice_layers(source, xml, stack, layers);
  for (const auto reference : children_named(stack, "sliceref")) {
    const auto& other = find_part(std::string(attribute_of(reference, "slicepath")));
    append_slice_layers(source, other, find_slice_stack(other, xml, reference), layers);
  }
  Triangles triangles;
  for (const auto& layer : layers) {
    const auto region = modeling::filled(layer.outlines, modeling::FillRule::nonzero, modeling::Grid::fine);
    for (const auto& corner : modeling::extrusion(modeling::tessellate(region, source.options.stop)))
      triangles.emplace_back(corner.x, corner.y, corner.z > 0 ? layer.top : layer.bottom);
  }
  return triangles;
}

}  // namespace kerf::meshes
