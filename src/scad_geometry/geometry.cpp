#include "scad_geometry/geometry.hpp"

#include <algorithm>
#include <numeric>

#include "scad_geometry/meshes.hpp"
#include "util/files.hpp"

namespace kerf::scad {

bool Geometry::is_meshed(const Element& element) const {
  if (const auto* extrusion = element.as<op::LinearExtrude>()) return !extrusion->is_prism();
  if (element.as<op::Resize>() != nullptr) return options_.runs_openscad;
  return !element.is_boolean() && element.as<op::RotateExtrude>() == nullptr && !shape_of(element.operation, false);
}

std::uint64_t Geometry::key_of(const Element& element) {
  // Their meshes may need repair, and the message names the place.
  const bool is_by_place = element.as<op::Polyhedron>() != nullptr;
  return is_by_place ? hash_bytes(element.location.text(), element.hash) : element.hash;
}

NodePtr Geometry::mesh_of(const Element& element) {
  return cached(Result::mesh, element, 0, [&] { return make_mesh(element); });
}

NodePtr Geometry::make_mesh(const Element& element) {
  const auto source = element.file() != nullptr ? *element.file() : element.description();
  if (const auto* polygon = element.as<op::Polygon>()) return sheet_of(outlines_of(*polygon), source, options_.stop);
  if (options_.runs_openscad && element.as<op::Polyhedron>() == nullptr) {
    const auto meshed = ask_openscad(element);
    return element.dimension == 2 ? sheet_of(meshed.outlines, source, options_.stop)
                                  : make_mesh_node(meshed.triangles, {.source = source});
  }
  if (element.dimension == 2) return sheet_of(region_of(element, Grid::fine), source, options_.stop);
  const auto pieces =
      element.is(op::Plain::hull) || element.is(op::Plain::minkowski) ? pieces_of(element) : std::nullopt;
  if (!pieces) return make_mesh_node(make_surface(element), {.source = source});
  Node all{.shape = CsgOp::unite};
  for (const auto& piece : *pieces)
    all.children.push_back(make_mesh_node(modeling::hull_surface(piece), {.source = source, .is_regular = true}));
  return all.children.size() == 1 ? all.children.front() : make_node(std::move(all));
}

glm::dmat4 Geometry::matrix_of(const Element& element) {
  const auto* resize = element.as<op::Resize>();
  return resize == nullptr ? element.matrix()
                           : cached(Result::scaling, element, 0, [&] { return resize_matrix(element, *resize); });
}

/// An automatic axis is scaled like the one that is given the largest size.
glm::dmat4 Geometry::resize_matrix(const Element& element, const op::Resize& resize) {
  Bounds bounds;
  for (const auto& child : element.children) {
    if (child.dimension == 3) bounds.add(modeling::bounds_of(corners_of(child)));
    for (const auto& outline : child.dimension == 2 ? region_of(child, Grid::fine) : Region()) {
      for (const auto& point : outline) bounds.add(glm::dvec3(point, 0));
    }
  }
  glm::dmat4 matrix(1);
  int largest = 0;
  for (int i = 0; i < element.dimension && !bounds.empty(); ++i) {
    if (resize.size[i] > 0 && bounds.size()[i] > 0) matrix[i][i] = resize.size[i] / bounds.size()[i];
    if (resize.size[i] > resize.size[largest]) largest = i;
  }
  for (int i = 0; i < element.dimension; ++i) {
    if (resize.automatic[i] != 0 && !(resize.size[i] > 0)) matrix[i][i] = matrix[largest][largest];
  }
  return matrix;
}

void Geometry::make_portable(Element& element) {
  replace_if_unportable(element);
  for (auto& child : element.children) make_portable(child);
}

[[gnu::noinline]] void Geometry::replace_if_unportable(Element& element) {
  const auto add_loop = [](auto& polytope, auto first, auto last) {
    auto& loop = polytope.loops.emplace_back(last - first);
    std::iota(loop.begin(), loop.end(), polytope.points.size());
    polytope.points.insert(polytope.points.end(), first, last);
  };
  const auto extension = element.file() != nullptr ? extension_of(*element.file()) : "";
  if (element.is(op::Plain::fill)) {
    op::Polygon polygon;
    for (const auto& outline : region_of(element, Grid::fine)) add_loop(polygon, outline.begin(), outline.end());
    element.operation = std::move(polygon);
    element.children.clear();
  } else if (extension == ".obj" || extension == ".ply") {
    op::Polyhedron polyhedron;
    const auto surface = surface_of(element);
    for (auto corner = surface.rbegin(); corner != surface.rend(); corner += 3)
      add_loop(polyhedron, corner, corner + 3);
    element.operation = std::move(polyhedron);
  } else if (const auto* color = element.as<op::Color>(); color != nullptr && color->rgba.r < 0) {
    element.operation = op::Plain::group;
  } else if (const auto* slanted = element.as<op::LinearExtrude>();
             slanted != nullptr && slanted->direction != glm::dvec3(0, 0, 1)) {
    auto upright = *slanted;
    upright.direction = {0, 0, 1};
    const op::Transform shear{slanted->stretch() * glm::inverse(upright.stretch())};
    element.operation = upright;
    element = {
        .operation = shear, .children = {element}, .location = element.location, .hash = element.hash, .dimension = 3};
  }
}

Meshed Geometry::ask_openscad(const Element& element) {
  auto portable = element;
  if (!options_.runs_openscad) make_portable(portable);
  auto meshed = openscad_.mesh(portable);
  for (const auto& message : meshed.messages) warn(element.description() + ": " + message);
  return meshed;
}

void Geometry::warn(std::string text) {
  const std::scoped_lock lock(mutex_);
  ++warning_count_;
  if (std::ranges::count(warnings_, text) == 0) warnings_.push_back(std::move(text));
}

std::vector<std::string> Geometry::take_warnings() {
  const std::scoped_lock lock(mutex_);
  std::ranges::sort(warnings_);
  return std::exchange(warnings_, {});
}

}  // namespace kerf::scad
