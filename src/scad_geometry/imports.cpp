#include "scad_geometry/imports.hpp"

#include <algorithm>
#include <sstream>

#include "io/drawing/dxf/reader.hpp"
#include "io/drawing/svg/reader.hpp"
#include "io/image/images.hpp"
#include "io/mesh/amf.hpp"
#include "io/mesh/model.hpp"
#include "io/mesh/threemf/reader.hpp"
#include "modeling/tessellation.hpp"
#include "scene/local_origin.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::scad {
namespace {

using Heights = std::vector<std::vector<double>>;

void add_triangles(const Node& node, const glm::dmat4& outer, Triangles& triangles) {
  const auto matrix = outer * node.transform;
  // A slicer's negative parts are left out.
  for (const auto& child : std::span(node.children).first(node.is(CsgOp::subtract) ? 1 : node.children.size()))
    add_triangles(*child, matrix, triangles);
  const auto* mesh = std::get_if<MeshPtr>(&node.shape);
  if (mesh == nullptr) return;
  auto own = modeling::transformed(modeling::Points((*mesh)->corners.begin(), (*mesh)->corners.end()), matrix);
  if (glm::determinant(matrix) < 0) std::ranges::reverse(own);
  modeling::append(triangles, own);
}

/// White is 100 high, and the top row is at the back.
Heights heights_of(const Bitmap& image, bool invert) {
  modeling::require_few_points(12.0 * image.width * image.height);
  Heights rows(image.height);
  for (size_t i = 0; i < image.texels.size(); ++i) {
    const double luminance = glm::dot(glm::dvec3(image.texels[i]), {0.2126, 0.7152, 0.0722});
    rows[image.height - 1 - i / image.width].push_back(100.0 / 255 * (invert ? 1 - luminance : luminance));
  }
  return rows;
}

Heights heights_of(const std::string& text) {
  Heights rows;
  std::istringstream lines(text);
  size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::istringstream words(line.substr(0, line.find('#')));
    std::vector<double> row;
    for (double height = 0; words >> height && std::abs(height) <= limits::kMagnitude;) row.push_back(height);
    if (!words.eof()) fail("line {}: expected numbers with blanks between them", number);
    if (!row.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

/// Each cell is four triangles around its mean height. The floor is at most 0, and at least 1 below the lowest point.
Triangles solid_under(const Heights& rows, bool center) {
  double floor = 0;
  glm::ivec2 last(0, std::ssize(rows) - 1);
  for (const auto& row : rows) {
    floor = std::min(floor, std::ranges::min(row) - 1);
    last.x = std::max<int>(last.x, std::ssize(row) - 1);
  }
  if (last.x < 1 || last.y < 1) fail("a surface needs at least two rows and two columns");
  modeling::require_few_points(12.0 * last.x * last.y);
  const auto origin = center ? -0.5 * glm::dvec2(last) : glm::dvec2(0);
  const auto top = [&](int x, int y) {
    return glm::dvec3(origin + glm::dvec2(x, y), x < std::ssize(rows[y]) ? rows[y][x] : 0);
  };
  const glm::dvec3 under_middle(origin + 0.5 * glm::dvec2(last), floor);

  Triangles surface;
  for (int y = 0; y < last.y; ++y) {
    for (int x = 0; x < last.x; ++x) {
      const std::array corners{top(x, y), top(x + 1, y), top(x + 1, y + 1), top(x, y + 1)};
      const std::array is_on_rim{y == 0, x + 1 == last.x, y + 1 == last.y, x == 0};
      for (size_t i = 0; i < 4; ++i) {
        const auto& from = corners.at(i);
        const auto& to = corners.at((i + 1) % 4);
        surface.insert(surface.end(), {from, to, (corners[0] + corners[1] + corners[2] + corners[3]) / 4.0});
        const glm::dvec3 under_from(glm::dvec2(from), floor);
        const glm::dvec3 under_to(glm::dvec2(to), floor);
        if (is_on_rim.at(i))
          surface.insert(surface.end(),
                         {under_from, under_to, to, under_from, to, from, under_to, under_from, under_middle});
      }
    }
  }
  return surface;
}

NodePtr read_imported_model(const op::Import& import, const meshes::Source& source) {
  const auto extension = extension_of(import.file);
  if (extension == ".amf") return meshes::read_stored_amf_meshes(source);
  if (extension == ".3mf" && !import.as_snapshot()) return meshes::read_stored_3mf_meshes(source);
  return meshes::read_model(source.file, source.options, source.scene);
}

drawings::Drawing read_shapes(const op::Import& import, const std::stop_token& stop) {
  const auto& resolution = import.resolution;
  drawings::Fineness fineness{[&](double radius) { return resolution.sides(radius); }};
  if (resolution.fn > fineness.curve_segments)
    fineness.curve_segments = std::max(fineness.curve_segments, resolution.sides(1));
  if (extension_of(import.file) == ".dxf")
    return drawings::read_dxf(import.file, {fineness, import.layer.value_or(""), import.origin, import.scale, stop});
  // 2021.01 gives every curve of an SVG its least number of segments.
  if (!import.as_snapshot()) fineness = {[](double /*radius*/) { return 0; }};
  return drawings::read_svg(import.file,
                            {fineness, import.id, import.layer, import.dpi, import.center, import.as_snapshot(), stop});
}

/// What `read` gives, or else nothing and a warning.
auto read_or_leave_out(const std::stop_token& stop, std::vector<std::string>& warnings, const auto& read) try {
  return read();
} catch (const Error& error) {
  throw_if_stopped(stop);
  warnings.push_back(fmt::format("it is left out: {}", error.what()));
  return decltype(read())();
}

}  // namespace

Triangles read_mesh(const op::Import& import, const std::stop_token& stop, std::vector<std::string>& warnings) {
  if (extension_of(import.file) == ".nef3")
    fail("kerf does not read NEF3, which is CGAL's own format; have OpenSCAD convert {} to OFF or 3MF", import.file);
  return read_or_leave_out(stop, warnings, [&] {
    Scene scene;
    Triangles triangles;
    const LoadOptions options{.stop = stop};
    add_triangles(*read_imported_model(import, {import.file, options, scene}), glm::dmat4(1), triangles);
    modeling::append(warnings, texts_of(scene.warnings));
    if (!import.center) return triangles;
    const auto center = modeling::bounds_of(triangles).center();
    return modeling::transformed(std::move(triangles), translation(-center));
  });
}

modeling::Region read_drawing(const op::Import& import, modeling::Grid grid, const std::stop_token& stop,
                              std::vector<std::string>& warnings) {
  return read_or_leave_out(stop, warnings, [&] {
    const auto drawing = read_shapes(import, stop);
    modeling::append(warnings, drawing.warnings);
    std::vector<modeling::Region> shapes;
    for (const auto& outlines : drawing.shapes) {
      modeling::require_few_crossings(outlines, stop);
      shapes.push_back(modeling::filled(outlines, modeling::FillRule::even_odd, grid));
    }
    auto region = modeling::combined(CsgOp::unite, std::move(shapes), grid, stop);
    // An SVG is centered with its page.
    if (!import.center || extension_of(import.file) == ".svg") return region;
    const auto center = modeling::bounds_of(region).center();
    return modeling::transformed(std::move(region), translation(-center));
  });
}

Triangles read_height_map(const op::Surface& surface, std::vector<std::string>& warnings) try {
  const auto bytes = read_file(surface.file, limits::kSceneFileBytes);
  return solid_under(
      bytes.starts_with("\x89PNG") ? heights_of(decode_bitmap(bytes), surface.invert) : heights_of(bytes),
      surface.center);
} catch (const Error& error) {
  warnings.push_back(fmt::format("it is left out: {}: {}", surface.file, error.what()));
  return {};
}

}  // namespace kerf::scad
