#include "io/mesh/ply/reader.hpp"

#include <algorithm>
#include <map>

#include "io/mesh/model_builder.hpp"
#include "io/mesh/ply/data.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kerf::meshes {
namespace {

/// Three properties that make a vector, if an element has them all.
class PlyTriple {
 public:
  PlyTriple(std::optional<size_t> x, std::optional<size_t> y, std::optional<size_t> z)
      : exists_(x && y && z), x_(x.value_or(0)), y_(y.value_or(0)), z_(z.value_or(0)) {}

  explicit operator bool() const { return exists_; }
  [[nodiscard]] size_t first() const { return x_; }
  [[nodiscard]] glm::dvec3 in(const PlyRow& row) const { return {row.scalars[x_], row.scalars[y_], row.scalars[z_]}; }

 private:
  bool exists_;
  size_t x_, y_, z_;
};

/// Real numbers run to 1, and integers to 255 or, in 16 bits, to 65,535.
class PlyColor {
 public:
  explicit PlyColor(const PlyElement& element)
      : channels_(element.find({"red", "diffuse_red", "r"}), element.find({"green", "diffuse_green", "g"}),
                  element.find({"blue", "diffuse_blue", "b"})) {
    const auto type = channels_ ? element.properties[channels_.first()].type : PlyType::float32;
    white_ = type >= PlyType::float32 ? 1.0F : type == PlyType::uint16 ? 65535.0F : 255.0F;
    for (size_t i = 0; i < of_byte_.size(); ++i) of_byte_[i] = linear_color(glm::vec3(static_cast<float>(i) / 255)).r;
    is_byte_ = type == PlyType::uint8;
  }

  explicit operator bool() const { return static_cast<bool>(channels_); }
  [[nodiscard]] glm::vec4 in(const PlyRow& row) const {
    const glm::vec3 color = channels_.in(row);
    if (!is_byte_) return linear_color(color / white_);
    const auto decoded = [&](float byte) {
      return of_byte_[byte > 0 ? static_cast<size_t>(std::min(byte, 255.0F)) : 0];
    };
    return {decoded(color.r), decoded(color.g), decoded(color.b), 1};
  }

 private:
  PlyTriple channels_;
  float white_;
  bool is_byte_;
  std::array<float, 256> of_byte_{};
};

/// PLY's V runs upwards.
glm::vec4 ply_uv(double u, double v) { return {u, 1 - v, u, 1 - v}; }

class PlyReader {
 public:
  explicit PlyReader(const Source& source)
      : source_(source),
        bytes_(decode_text(read_file(source.file), source.file)),
        data_(source.file, bytes_),
        builder_(source) {}

  NodePtr read() {
    // Faces may come before their vertices.
    std::vector<std::pair<const PlyElement*, std::string_view>> early;
    for (const auto& element : data_.elements()) {
      if (element.properties.empty()) continue;
      data_.require_room(element);
      const bool has_faces = is_keyword(element.name, "face") || is_keyword(element.name, "tristrips");
      if (is_keyword(element.name, "vertex") && vertices_.positions.empty()) {
        read_vertices(element);
      } else if (has_faces && !vertices_.positions.empty()) {
        read_faces(element);
      } else {
        if (has_faces) early.emplace_back(&element, data_.rest());
        if (is_keyword(element.name, "edge")) builder_.skip_points_or_lines(element.count);
        for (size_t i = 0; i < element.count; ++i) data_.read_row(element, i, row_);
      }
    }
    for (const auto& [element, start] : early) {
      data_.seek(start);
      read_faces(*element);
    }
    if (meshes_.empty()) builder_.skip_points_or_lines(vertices_.positions.size());
    for (const auto& [texture, mesh] : meshes_)
      builder_.place(make_node({.shape = mesh, .material = material_for(*mesh, texture)}));
    return builder_.finish();
  }

 private:
  void read_vertices(const PlyElement& element) {
    const PlyTriple position(element.find({"x"}), element.find({"y"}), element.find({"z"}));
    const PlyTriple normal(element.find({"nx", "normal_x"}), element.find({"ny", "normal_y"}),
                           element.find({"nz", "normal_z"}));
    const PlyTriple uv(element.find({"s", "u", "texture_u", "texture_s"}),
                       element.find({"t", "v", "texture_v", "texture_t"}),
                       data_.textures().empty() ? std::nullopt : std::optional<size_t>(0));
    const PlyColor color(element);
    if (!position) fail("{}: its vertices have no x, y and z", source_.file.string());
    vertices_.positions.reserve(element.count);
    vertices_.normals.reserve(normal ? element.count : 0);
    vertices_.colors.reserve(color ? element.count : 0);
    for (size_t i = 0; i < element.count; ++i) {
      data_.read_row(element, i, row_);
      vertices_.positions.push_back(position.in(row_));
      if (normal) vertices_.normals.emplace_back(normal.in(row_));
      if (uv) vertices_.uvs.push_back(ply_uv(uv.in(row_).x, uv.in(row_).y));
      if (color) vertices_.colors.push_back(color.in(row_));
    }
  }

  void read_faces(const PlyElement& element) {
    const auto indices = element.find({"vertex_indices", "vertex_index"}, true);
    if (!indices) fail("{}: its faces have no list of vertex_indices", source_.file.string());
    const auto uvs = data_.textures().empty() ? std::nullopt : element.find({"texcoord"}, true);
    const auto texture = data_.textures().size() < 2 ? std::nullopt : element.find({"texnumber"});
    const bool are_strips = is_keyword(element.name, "tristrips");
    const PlyColor color(element);
    for (size_t i = 0; i < element.count; ++i) {
      data_.read_row(element, i, row_);
      const auto& list = row_.lists[*indices];
      const double number = texture ? row_.scalars[*texture] : 0;
      auto& mesh = meshes_[number > 0 && number < INT32_MAX ? static_cast<size_t>(number) : 0];
      // Most files have faces of one size. A file's size bounds what it can claim.
      const size_t expected = std::min(element.count * (std::clamp<size_t>(list.size(), 3, 4) - 2), bytes_.size() / 2);
      if (!mesh) mesh = builder_.new_mesh(texture ? 0 : expected);
      if (are_strips) {
        add_strips(*mesh, list, i);
      } else {
        add_face(*mesh, list, i, uvs ? &row_.lists[*uvs] : nullptr);
      }
      if (color) paint_face(*mesh, color.in(row_));
    }
  }

  [[nodiscard]] std::uint32_t vertex_index(double index, size_t face) const {
    if (!(index >= 0 && index < static_cast<double>(vertices_.positions.size()))) {
      fail("{}: face {} names vertex {}, but there are {}", source_.file.string(), face + 1, index,
           vertices_.positions.size());
    }
    return static_cast<std::uint32_t>(index);
  }

  void add_face(Mesh& mesh, const std::vector<double>& indices, size_t number, const std::vector<double>* uvs) {
    face_start_ = mesh.corners.size();
    face_.resize(indices.size());
    for (size_t i = 0; i < indices.size(); ++i) face_[i] = vertex_index(indices[i], number);
    for (const auto& [a, b, c] : builder_.triangulate(vertices_.positions, face_)) {
      if (!builder_.add_triangle(mesh, vertices_, {face_[a], face_[b], face_[c]}) || uvs == nullptr) continue;
      mesh.uvs.resize(mesh.corners.size() - 3);
      for (const size_t corner : {a, b, c})
        mesh.uvs.push_back(2 * corner + 1 < uvs->size() ? ply_uv((*uvs)[2 * corner], (*uvs)[2 * corner + 1])
                                                        : glm::vec4(0));
    }
  }

  /// An index of -1 starts another strip.
  void add_strips(Mesh& mesh, const std::vector<double>& indices, size_t number) {
    face_start_ = mesh.corners.size();
    size_t length = 0;
    for (size_t i = 0; i < indices.size(); ++i) {
      length = indices[i] == -1 ? 0 : length + 1;
      if (length < 3) continue;
      const auto back = [&](size_t steps) { return vertex_index(indices[i - steps], number); };
      builder_.add_triangle(mesh, vertices_, {back(1 + length % 2), back(2 - length % 2), back(0)});
    }
  }

  /// Programs that write both kinds of color leave the unused kind white.
  void paint_face(Mesh& mesh, const glm::vec4& color) const {
    mesh.colors.reserve(mesh.corners.capacity());
    mesh.colors.resize(mesh.corners.size(), color);
    if (color != glm::vec4(1))
      std::fill(mesh.colors.begin() + static_cast<std::ptrdiff_t>(face_start_), mesh.colors.end(), color);
  }

  std::optional<MaterialId> material_for(Mesh& mesh, size_t texture) const {
    // Several elements of faces need not have the same properties.
    if (!mesh.colors.empty()) mesh.colors.resize(mesh.corners.size(), glm::vec4(1));
    if (!mesh.uvs.empty()) mesh.uvs.resize(mesh.corners.size());
    Material material;
    if (!mesh.uvs.empty() && texture < data_.textures().size()) {
      const auto& name = data_.textures()[texture];
      if (auto bitmap = source_.bitmap_from(name, [&] { return source_.read_other(source_.locate(name)); }))
        material.maps = std::make_shared<MaterialTextures>(MaterialTextures{.color = {std::move(bitmap)}});
    }
    if (mesh.colors.empty() && !material.maps) return std::nullopt;
    use_colors(mesh, material);
    return source_.scene.add_material(material);
  }

  const Source& source_;
  std::string bytes_;
  PlyData data_;
  ModelBuilder builder_;
  Vertices vertices_;
  std::map<size_t, std::shared_ptr<Mesh>> meshes_;  ///< By texture.
  PlyRow row_;
  std::vector<std::uint32_t> face_;
  size_t face_start_ = 0;  ///< The first corner of the latest face, in its mesh.
};

}  // namespace

NodePtr read_ply(const Source& source) { return PlyReader(source).read(); }

}  // namespace kerf::meshes
