#include "solid/indexed_mesh.hpp"

#include <bit>
#include <utility>

namespace kerf::solid {

namespace {

/// Numbers points by their coordinates as floats, with open addressing.
class VertexTable {
 public:
  VertexTable(std::vector<glm::dvec3>& vertices, size_t most)
      : vertices_(vertices), slots_(std::bit_ceil(most + most / 2 + 1), kFree) {}

  std::uint32_t index_of(const glm::dvec3& point) {
    const auto rounded = glm::vec3(point) + 0.0F;
    const auto bits = glm::floatBitsToUint(rounded);
    for (size_t slot = scramble(scramble(std::uint64_t{bits.x} << 32 | bits.y) + bits.z);; ++slot) {
      auto& index = slots_[slot & (slots_.size() - 1)];
      if (index == kFree) {
        index = vertices_.size();
        vertices_.push_back(point);
      }
      if (glm::vec3(vertices_[index]) == rounded) return index;
    }
  }

 private:
  static constexpr auto kFree = ~std::uint32_t{0};

  std::vector<glm::dvec3>& vertices_;
  std::vector<std::uint32_t> slots_;
};

bool has_corner_twice(const glm::uvec3& t) { return t.x == t.y || t.y == t.z || t.z == t.x; }

}  // namespace

IndexedMesh index_triangles(const Triangles& corners) {
  IndexedMesh mesh;
  VertexTable table(mesh.vertices, corners.size());
  mesh.triangles.resize(corners.size() / 3);
  for (size_t i = 0; i < corners.size(); ++i)
    mesh.triangles[i / 3][static_cast<int>(i % 3)] = table.index_of(corners[i]);
  std::erase_if(mesh.triangles, has_corner_twice);
  return mesh;
}

void round_to_floats(IndexedMesh& mesh) {
  const auto given = std::exchange(mesh.vertices, {});
  VertexTable table(mesh.vertices, given.size());
  std::vector<std::uint32_t> index_of;
  index_of.reserve(given.size());
  for (const auto& vertex : given) index_of.push_back(table.index_of(glm::vec3(vertex) + 0.0F));
  for (auto& triangle : mesh.triangles) triangle = {index_of[triangle.x], index_of[triangle.y], index_of[triangle.z]};
  std::erase_if(mesh.triangles, has_corner_twice);
}

Triangles corners_of(const IndexedMesh& mesh) {
  Triangles corners;
  corners.reserve(3 * mesh.triangles.size());
  for (const auto& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) corners.push_back(mesh.vertices[triangle[i]]);
  }
  return corners;
}

void drop_unused_vertices(IndexedMesh& mesh) {
  std::vector<std::uint32_t> index_of(mesh.vertices.size());
  for (const auto& triangle : mesh.triangles) index_of[triangle.x] = index_of[triangle.y] = index_of[triangle.z] = 1;
  std::uint32_t count = 0;
  for (size_t i = 0; i < index_of.size(); ++i) {
    if (index_of[i] != 0) mesh.vertices[index_of[i] = count++] = mesh.vertices[i];
  }
  mesh.vertices.resize(count);
  for (auto& triangle : mesh.triangles) triangle = {index_of[triangle.x], index_of[triangle.y], index_of[triangle.z]};
}

Bounds bounds_of(const IndexedMesh& mesh) {
  Bounds bounds;
  for (const auto& vertex : mesh.vertices) bounds.add(vertex);
  return bounds;
}

double volume_of(const IndexedMesh& mesh) {
  double volume = 0;
  for (const auto& triangle : mesh.triangles)
    volume += glm::dot(mesh.vertices[triangle.x] - mesh.vertices[0], area_vector(mesh.vertices, triangle));
  return volume / 6;
}

double area_of(const IndexedMesh& mesh) {
  double area = 0;
  for (const auto& triangle : mesh.triangles) area += glm::length(area_vector(mesh.vertices, triangle));
  return area / 2;
}

}  // namespace kerf::solid
