// Meshes as the bytes of files. Lengths are millimeters, and Z is up.
#pragma once

#include <span>

#include "solid/printable.hpp"

namespace kerf::meshes {

/// What of a solid has one color.
struct ColorVolume {
  std::string name;
  glm::u8vec3 color;  ///< In sRGB.
  solid::PrintableMesh mesh;
};

/// Binary. Its numbers are floats, so the mesh's origin must be zero.
std::string write_stl(const solid::PrintableMesh& mesh);
/// It has the name that OpenSCAD gives a solid, which scripts check.
std::string write_ascii_stl(const solid::PrintableMesh& mesh);
std::string write_amf(const solid::PrintableMesh& mesh);
std::string write_obj(const solid::PrintableMesh& mesh);
std::string write_off(const solid::PrintableMesh& mesh);
/// Binary, with doubles if the mesh has an origin.
std::string write_ply(const solid::PrintableMesh& mesh);
/// One object, in which each volume has a filament of its own.
std::string write_3mf(const std::string& name, std::span<const ColorVolume> volumes);
/// Its root node turns the volumes to glTF's meters, with Y up.
std::string write_glb(const std::string& name, std::span<const ColorVolume> volumes);

/// Appends the coordinates of a vertex, each between two of the `separators`, with the fewest digits that give it back.
void append_vertex(const solid::PrintableMesh& mesh, size_t vertex, const std::array<std::string_view, 4>& separators,
                   std::string& text);

/// As the machine holds them, which is little-endian wherever kerf runs.
void append_bytes(std::string& bytes, const auto&... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

}  // namespace kerf::meshes
