#include "raster/flat_picture.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <map>

#include "raster/rasterizer.hpp"

namespace kerf::raster {
namespace {

constexpr Color kHighlightColor(255, 81, 81, 128), kGhostColor(180, 180, 180, 128);
constexpr double kAmbient = 0.2;
constexpr double kOutlineWidth = 2;
/// In distances from the camera to its target.
constexpr double kAxisLength = 100;

Color opaque(std::uint32_t code) { return {code >> 16 & 0xFF, code >> 8 & 0xFF, code & 0xFF, 255}; }

glm::dvec3 normal_of(const Face& face) {
  return glm::normalize(glm::cross(face.corners[1] - face.corners[0], face.corners[2] - face.corners[0]));
}

Color color_of(MaterialId id, const std::vector<Material>& materials, const PictureStyle& style) {
  const auto& solid = style.drawing == Drawing::render ? style.scheme.render : style.scheme.preview;
  if (id == kHighlight || id == kGhost) return id == kGhost ? kGhostColor : kHighlightColor;
  if (id == kCutFace || id == kDefaultMaterial) return opaque(id == kCutFace ? solid.cut_face : solid.face);
  const auto& material = materials.at(id);
  Color color(glm::round(255.0F * glm::vec4(glm::convertLinearToSRGB(material.color), material.alpha)));
  // `color(alpha = 0.5)` names no color.
  if (material.color == kModelMaterial.color) color = {glm::u8vec3(opaque(solid.face)), color.a};
  return color;
}

/// Adds the edges that do not lie within a plane, in a lighter tint of their face's color.
void add_creases(std::span<const Face> faces, std::vector<Line>& lines) {
  constexpr double kFlat = 1e-9;
  using Point = std::array<double, 3>;
  std::map<std::pair<Point, Point>, std::pair<glm::dvec3, Line>> creases;
  for (const auto& face : faces) {
    const auto normal = normal_of(face);
    for (size_t i = 0; i < 3; ++i) {
      const auto &a = face.corners.at(i), &b = face.corners.at((i + 1) % 3);
      const Line line{{a, b}, {(glm::ivec3(face.color) + 255) / 2, 255}};
      const auto [other, is_new] =
          creases.try_emplace(std::minmax(Point{a.x, a.y, a.z}, Point{b.x, b.y, b.z}), normal, line);
      if (!is_new && glm::dot(other->second.first, normal) > 1 - kFlat) creases.erase(other);
    }
  }
  for (const auto& [ends, crease] : creases) lines.push_back(crease.second);
}

/// Keeps the sheet's underside, and outlines it.
void flatten(const ColorScheme& scheme, std::vector<Face>& faces, std::vector<Line>& lines) {
  std::erase_if(faces, [](const Face& face) { return !(normal_of(face).z < -0.5); });
  lines.clear();
  add_creases(faces, lines);
  for (auto& face : faces) face.color = opaque(scheme.face_2d);
  for (auto& line : lines) line = {line.ends, opaque(scheme.outline_2d), kOutlineWidth};
}

/// The lights are opposite each other, so both sides of a face are equally bright.
void shade(const CameraAxes& axes, std::vector<Face>& faces) {
  const auto light = glm::normalize(axes.up - axes.right - axes.forward);
  std::erase_if(faces, [](const Face& face) { return std::isnan(normal_of(face).x); });
  for (auto& face : faces) {
    const double brightness = kAmbient + std::abs(glm::dot(normal_of(face), light));
    face.color = {glm::min(glm::dvec3(face.color) * brightness + 0.5, 255.0), face.color.a};
  }
}

void put_translucent_last(const CameraAxes& axes, std::vector<Face>& faces) {
  const auto depth = [&](const Face& face) {
    return glm::dot(face.corners[0] + face.corners[1] + face.corners[2], axes.forward);
  };
  const auto translucent =
      std::stable_partition(faces.begin(), faces.end(), [](const Face& face) { return face.color.a == 255; });
  std::stable_sort(translucent, faces.end(), [&](const Face& a, const Face& b) { return depth(a) > depth(b); });
}

void add_axes(const Camera& camera, const ColorScheme& scheme, std::vector<Line>& lines) {
  const glm::dmat3 ends(kAxisLength * glm::distance(camera.eye, camera.target));
  for (int axis = 0; axis < 3; ++axis) {
    for (const double sign : {1, -1})
      lines.push_back(
          {.ends = {glm::dvec3(0), sign * ends[axis]}, .color = opaque(scheme.axes), .is_dashed = sign < 0});
  }
}

}  // namespace

Picture draw_flat_picture(const DisplayList& list, const std::vector<Material>& materials, const Camera& camera,
                          const PictureStyle& style) {
  std::vector<Face> faces;
  std::vector<Line> lines;
  std::map<MaterialId, Color> colors;
  for (const auto& [part, transform, inherited] : list.instances) {
    const size_t first = faces.size();
    for (size_t i = 0; i < part->materials.size(); ++i) {
      const auto material = part->materials[i] == kDefaultMaterial ? inherited : part->materials[i];
      const auto [known, is_new] = colors.try_emplace(material);
      if (is_new) known->second = color_of(material, materials, style);
      auto& face = faces.emplace_back(Face{.color = known->second});
      for (size_t k = 0; k < 3; ++k) face.corners.at(k) = transform * glm::dvec4(part->corners[3 * i + k], 1);
    }
    if (style.has_edges) add_creases(std::span(faces).subspan(first), lines);
  }
  list.is_flat ? flatten(style.scheme, faces, lines) : shade(axes_of(camera), faces);
  put_translucent_last(axes_of(camera), faces);
  if (style.has_axes) add_axes(camera, style.scheme, lines);
  return rasterize(faces, lines, camera, style.size, opaque(style.scheme.background));
}

}  // namespace kerf::raster
