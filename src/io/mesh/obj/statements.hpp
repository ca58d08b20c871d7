// The statements of an OBJ file, with its faces still as indices.
#pragma once

#include <map>

#include "io/mesh/source.hpp"
#include "io/mesh/text_scanner.hpp"

namespace kerf::meshes {

struct ObjContents {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  /// From zero. They are not checked yet, since a face may come before its vertices.
  struct Corner {
    std::uint32_t position, uv, normal;
  };
  struct Face {
    const char* statement;  ///< In the text, for messages.
    std::uint32_t size;
    std::uint32_t smoothing_group;  ///< Zero for none.
  };
  /// The faces of one object or group that have one material.
  struct Part {
    std::string name, material;
    std::vector<Face> faces;
    std::vector<Corner> corners;
  };

  std::vector<glm::dvec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uvs;
  std::vector<glm::vec3> colors;  ///< As the file has them: one for each position, or none.
  /// The statements of the positions that are not three numbers. They are an error only if a face uses them.
  std::map<std::uint32_t, std::string_view> unreadable;
  std::vector<Part> parts;
  std::vector<std::string> libraries;  ///< Each the rest of an mtllib statement.
  size_t points_and_lines = 0;
};

/// Joins each line that ends with a backslash to the next, in place.
void join_continued_lines(std::string& text);

ObjContents read_obj_statements(const Source& source, TextScanner& text);

}  // namespace kerf::meshes
