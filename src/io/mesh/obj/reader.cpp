#include "io/mesh/obj/reader.hpp"

#include <algorithm>
#include <unordered_map>

#include "io/mesh/model_builder.hpp"
#include "io/mesh/obj/material_library.hpp"
#include "io/mesh/obj/statements.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kerf::meshes {
namespace {

class ObjMeshes {
 public:
  using Part = ObjContents::Part;
  using Face = ObjContents::Face;
  using Corner = ObjContents::Corner;

  ObjMeshes(const Source& source, TextScanner& text)
      : source_(source),
        text_(text),
        contents_(read_obj_statements(source, text)),
        library_(source, contents_.libraries),
        builder_(source) {}

  NodePtr read() {
    decode_colors();
    for (const auto& part : contents_.parts)
      for_each_face(part, [&](const Face& face, auto corners) { add_to_smooth_normals(face, corners); });
    for (auto& part : contents_.parts) {
      builder_.place(read_part(part));
      part = {};
    }
    builder_.skip_points_or_lines(contents_.parts.empty() ? contents_.positions.size() : contents_.points_and_lines);
    if (!contents_.unreadable.empty()) {
      source_.warn(fmt::format("line {}: a vertex that no face uses is not three numbers",
                               text_.line_of(contents_.unreadable.begin()->second.data())));
    }
    return builder_.finish();
  }

 private:
  static void for_each_face(const Part& part, const auto& visit) {
    std::span rest(part.corners);
    for (const auto& face : part.faces) {
      visit(face, rest.first(face.size));
      rest = rest.subspan(face.size);
    }
  }

  /// They run to 1 or, from some scanners, to 255.
  void decode_colors() {
    const auto is_byte = [](const glm::vec3& color) { return max_component(color) >= 2; };
    const float white = std::ranges::any_of(contents_.colors, is_byte) ? 255 : 1;
    for (auto& color : contents_.colors) color = linear_color(color / white);
  }

  /// Fills `face_` with the indices of a face's positions.
  void check_positions(const Face& face, std::span<const Corner> corners) {
    face_.clear();
    for (const auto& corner : corners) {
      if (corner.position >= contents_.positions.size()) {
        text_.fail_at(face.statement, fmt::format("the face names vertex {}, but there are {}", corner.position + 1,
                                                  contents_.positions.size()));
      }
      if (const auto bad = contents_.unreadable.find(corner.position); bad != contents_.unreadable.end())
        text_.fail_at(bad->second.data(), fmt::format("expected three numbers, found \"{:.60}\"", bad->second));
      face_.push_back(corner.position);
    }
  }

  static std::uint64_t smoothing_key(const Face& face, const Corner& corner) {
    return std::uint64_t{face.smoothing_group} << 32 | corner.position;
  }

  /// Faces with no normals of their own share them within a smoothing group, weighted by area.
  void add_to_smooth_normals(const Face& face, std::span<const Corner> corners) {
    if (face.smoothing_group == 0 || corners[0].normal != ObjContents::kNone) return;
    check_positions(face, corners);
    const auto edge = [&](size_t i) { return contents_.positions[face_[i]] - contents_.positions[face_[0]]; };
    glm::vec3 normal(0);
    for (size_t i = 2; i < face_.size(); ++i) normal += glm::vec3(glm::cross(edge(i - 1), edge(i)));
    for (const auto& corner : corners)
      smooth_normals_.try_emplace(smoothing_key(face, corner), 0).first->second += normal;
  }

  template <class Value>
  Value attribute(const std::vector<Value>& values, std::uint32_t index, const char* what) {
    if (index < values.size()) return values[index];
    if (index != ObjContents::kNone) lacking_ = what;
    return Value(0);
  }

  [[nodiscard]] glm::vec3 normal_at(const Face& face, const Corner& corner) {
    if (corner.normal != ObjContents::kNone) return attribute(contents_.normals, corner.normal, "normals");
    const auto smooth = smooth_normals_.find(smoothing_key(face, corner));
    return smooth == smooth_normals_.end() ? glm::vec3(0) : smooth->second;
  }

  NodePtr read_part(const Part& part) {
    const auto any_has = [&](std::uint32_t Corner::*index) {
      return std::ranges::any_of(part.corners,
                                 [&](const Corner& corner) { return corner.*index != ObjContents::kNone; });
    };
    const auto material = library_.material_for(part.material, !contents_.colors.empty(), any_has(&Corner::uv));
    const bool has_uvs = source_.scene.materials[material.value_or(kDefaultMaterial)].maps != nullptr;
    const bool has_normals = any_has(&Corner::normal) || std::ranges::any_of(part.faces, &Face::smoothing_group);
    const auto mesh = builder_.new_mesh(part.corners.size() - std::min(2 * part.faces.size(), part.corners.size()));
    const size_t room = mesh->corners.capacity();
    mesh->normals.reserve(has_normals ? room : 0);
    mesh->uvs.reserve(has_uvs ? room : 0);
    for_each_face(part, [&](const Face& face, std::span<const Corner> corners) {
      check_positions(face, corners);
      const auto& points = contents_.positions;
      for (const auto& [a, b, c] : builder_.triangulate(points, face_)) {
        if (!builder_.add_triangle(*mesh, {points[face_[a]], points[face_[b]], points[face_[c]]})) continue;
        for (const auto& corner : {corners[a], corners[b], corners[c]}) {
          if (has_normals) mesh->normals.push_back(normal_at(face, corner));
          if (!contents_.colors.empty()) mesh->colors.emplace_back(contents_.colors[corner.position], 1);
          if (!has_uvs) continue;
          // Its V runs upwards.
          const auto uv = attribute(contents_.uvs, corner.uv, "texture coordinates");
          mesh->uvs.emplace_back(uv.x, 1 - uv.y, uv.x, 1 - uv.y);
        }
      }
    });
    if (lacking_ != nullptr) source_.warn(fmt::format("some faces name {} that are not there", lacking_));
    return make_node({.shape = mesh, .material = material, .name = part.name});
  }

  const Source& source_;
  const TextScanner& text_;
  ObjContents contents_;
  MaterialLibrary library_;
  ModelBuilder builder_;
  std::vector<std::uint32_t> face_;
  std::unordered_map<std::uint64_t, glm::vec3> smooth_normals_;
  const char* lacking_ = nullptr;
};

}  // namespace

NodePtr read_obj(const Source& source) {
  auto contents = decode_text(read_file(source.file), source.file);
  join_continued_lines(contents);
  TextScanner text(source.file, contents);
  return ObjMeshes(source, text).read();
}

}  // namespace kerf::meshes
