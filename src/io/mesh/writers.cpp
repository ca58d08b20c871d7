#include "io/mesh/writers.hpp"

#include <fmt/compile.h>

namespace kerf::meshes {
namespace {

constexpr std::string_view kMaker = "Made by kerf, in millimeters";

/// The lines of the vertices and of the triangles.
std::string write_lines(std::string text, const solid::PrintableMesh& mesh, std::string_view vertex_tag,
                        std::string_view face_tag, std::uint32_t first_index) {
  for (size_t i = 0; i < mesh.surface.vertices.size(); ++i) append_vertex(mesh, i, {vertex_tag, " ", " ", "\n"}, text);
  for (const auto& triangle : mesh.surface.triangles) {
    const auto corners = triangle + first_index;
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}{} {} {}\n"), face_tag, corners.x, corners.y, corners.z);
  }
  return text;
}

glm::dvec3 facet_normal(const std::vector<glm::dvec3>& vertices, const glm::uvec3& corners) {
  const auto area = solid::area_vector(vertices, corners);
  return area == glm::dvec3(0) ? area : glm::normalize(area);
}

}  // namespace

void append_vertex(const solid::PrintableMesh& mesh, size_t vertex, const std::array<std::string_view, 4>& separators,
                   std::string& text) {
  const auto append = [&](const auto& point) {
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}{}{}{}{}{}{}"), separators[0], point.x, separators[1],
                   point.y, separators[2], point.z, separators[3]);
  };
  const auto& local = mesh.surface.vertices[vertex];
  mesh.origin == glm::dvec3(0) ? append(glm::vec3(local)) : append(mesh.origin + local);
}

std::string write_stl(const solid::PrintableMesh& mesh) {
  constexpr size_t kHeader = 80;
  constexpr size_t kRecord = 50;
  const auto& [vertices, triangles] = mesh.surface;
  std::string bytes(kMaker);
  bytes.reserve(kHeader + sizeof(std::uint32_t) + kRecord * triangles.size());
  bytes.resize(kHeader);
  append_bytes(bytes, static_cast<std::uint32_t>(triangles.size()));
  for (const auto& corners : triangles) {
    const std::array<glm::vec3, 4> record{facet_normal(vertices, corners), vertices[corners.x], vertices[corners.y],
                                          vertices[corners.z]};
    append_bytes(bytes, record, std::uint16_t{0});
  }
  return bytes;
}

std::string write_ascii_stl(const solid::PrintableMesh& mesh) {
  std::string text = "solid OpenSCAD_Model\n";
  for (const auto& corners : mesh.surface.triangles) {
    const glm::vec3 normal = facet_normal(mesh.surface.vertices, corners) + 0.0;
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("  facet normal {} {} {}\n    outer loop\n"), normal.x,
                   normal.y, normal.z);
    for (int i = 0; i < 3; ++i) append_vertex(mesh, corners[i], {"      vertex ", " ", " ", "\n"}, text);
    text += "    endloop\n  endfacet\n";
  }
  return std::move(text) + "endsolid OpenSCAD_Model\n";
}

std::string write_amf(const solid::PrintableMesh& mesh) {
  std::string text = R"(<?xml version="1.0" encoding="UTF-8"?>
<amf unit="millimeter"><metadata type="producer">kerf</metadata><object id="0"><mesh><vertices>
)";
  for (size_t i = 0; i < mesh.surface.vertices.size(); ++i)
    append_vertex(mesh, i, {"<vertex><coordinates><x>", "</x><y>", "</y><z>", "</z></coordinates></vertex>\n"}, text);
  text += "</vertices><volume>\n";
  for (const auto& corners : mesh.surface.triangles)
    text += fmt::format("<triangle><v1>{}</v1><v2>{}</v2><v3>{}</v3></triangle>\n", corners.x, corners.y, corners.z);
  return std::move(text) + "</volume></mesh></object></amf>\n";
}

std::string write_obj(const solid::PrintableMesh& mesh) {
  return write_lines(fmt::format("# {}\n", kMaker), mesh, "v ", "f ", 1);
}

std::string write_off(const solid::PrintableMesh& mesh) {
  return write_lines(fmt::format("OFF\n{} {} 0\n", mesh.surface.vertices.size(), mesh.surface.triangles.size()), mesh,
                     "", "3 ", 0);
}

std::string write_ply(const solid::PrintableMesh& mesh) {
  const auto& [vertices, triangles] = mesh.surface;
  const bool has_origin = mesh.origin != glm::dvec3(0);
  auto bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment {0}\nelement vertex {1}\nproperty {2} x\nproperty {2} y\n"
      "property {2} z\nelement face {3}\nproperty list uchar int vertex_indices\nend_header\n",
      kMaker, vertices.size(), has_origin ? "double" : "float", triangles.size());
  for (const auto& vertex : vertices)
    has_origin ? append_bytes(bytes, mesh.origin + vertex) : append_bytes(bytes, glm::vec3(vertex));
  for (const auto& corners : triangles) append_bytes(bytes, std::uint8_t{3}, corners);
  return bytes;
}

}  // namespace kerf::meshes
