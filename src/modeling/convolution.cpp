// Let B be convex, with its origin inside. A point p is in A + B if p - B meets A. Unless p is in A itself, p - tB
// touches A for some least t <= 1: a face at a vertex, an edge at an edge, or a vertex at a face, where both are
// extreme in one direction. So the sum is the union of A and of one cell for each such pair of features: the feature of
// A plus the cone from the origin to that of B. The cells' outer faces are the convolution of the two surfaces (Guibas,
// Ramshaw and Stolfi 1983). Most of their other faces cancel, but those at concave edges stay. They are needed: the
// winding number of the convolution alone is zero in a small hole that B plugs.
//
// Features that are parallel would tie, so the pairs are chosen for B turned by a hair.
#include "modeling/convolution.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <span>
#include <unordered_map>

#include "modeling/shapes.hpp"
#include "solid/boolean.hpp"
#include "solid/isolation.hpp"

namespace kerf::modeling {
namespace {

constexpr glm::dvec3 kTurn(1.3e-8, 2.9e-8, 4.1e-8);

/// A point, a segment, a triangle or a tetrahedron, oriented by the order of its vertices.
struct Simplex {
  std::array<std::uint32_t, 4> vertices{};
  int count = 0;

  [[nodiscard]] Simplex without(int index) const {
    Simplex face;
    for (int i = 0; i < count; ++i) {
      if (i != index) face.vertices.at(face.count++) = vertices.at(i);
    }
    return face;
  }
};

/// The features of a closed mesh, with their neighbors.
struct Features {
  struct Ridge {
    std::uint32_t from, to;
    glm::dvec3 along;
    std::vector<glm::dvec3> wings;  ///< From the edge to the third corner of each triangle that has it.
    glm::dvec3 outward{0};          ///< The sum of their unit normals.
  };

  Features(std::vector<glm::dvec3> positions, const std::vector<glm::uvec3>& triangles)
      : vertices(std::move(positions)), spokes(vertices.size()) {
    std::unordered_map<std::uint64_t, size_t> known;
    for (const auto& corners : triangles) {
      const auto area = solid::area_vector(vertices, corners);
      for (int i = 0; i < 3; ++i) {
        const auto [from, to] = std::minmax(corners[i], corners[(i + 1) % 3]);
        const auto [entry, is_new] = known.try_emplace(std::uint64_t{from} << 32 | to, ridges.size());
        if (is_new) ridges.push_back({from, to, vertices[to] - vertices[from]});
        ridges[entry->second].wings.push_back(vertices[corners[(i + 2) % 3]] - vertices[from]);
        if (glm::dot(area, area) > 0) ridges[entry->second].outward += glm::normalize(area);
        const auto& hub = vertices[corners[i]];
        spokes[corners[i]].push_back({vertices[corners[(i + 1) % 3]] - hub, vertices[corners[(i + 2) % 3]] - hub});
      }
    }
  }

  /// Whether the solid is just below the vertex, and none of it above.
  [[nodiscard]] bool is_peak(std::uint32_t vertex, const glm::dvec3& up) const {
    double cross_section = 0;
    for (const auto& [first, second] : spokes[vertex]) {
      if (glm::dot(first, up) >= 0) return false;
      cross_section += glm::dot(glm::cross(first, second), up) / (glm::dot(first, up) * glm::dot(second, up));
    }
    return cross_section > 0;
  }

  std::vector<glm::dvec3> vertices;
  std::vector<Ridge> ridges;
  std::vector<std::vector<std::array<glm::dvec3, 2>>> spokes;  ///< From each vertex, along each of its triangles.
};

bool is_below(const Features::Ridge& ridge, const glm::dvec3& up) {
  return std::ranges::all_of(ridge.wings, [&](const glm::dvec3& wing) { return glm::dot(wing, up) < 0; });
}

/// The sum of a simplex of A and one of B.
struct SumCell {
  Simplex of_solid, of_convex;
};

class Convolution {
 public:
  Convolution(const solid::IndexedMesh& solid, const Triangles& convex) : solid_(solid) {
    const auto center = bounds_of(convex).center();
    convex_ = solid::index_triangles(transformed(convex, translation(-center)));
    glm::dvec3 middle(0);
    for (const auto& vertex : convex_.vertices) middle += vertex / static_cast<double>(convex_.vertices.size());
    origin_ = static_cast<std::uint32_t>(convex_.vertices.size());
    convex_.vertices.push_back(middle);
    auto turned = convex_.vertices;
    for (auto& vertex : turned) vertex += glm::cross(kTurn, vertex);
    for (auto& vertex : convex_.vertices) vertex += center;
    turned_.emplace(std::move(turned), convex_.triangles);
    if (origin_ == 2) turned_->ridges.push_back({0, 1, turned_->vertices[1] - turned_->vertices[0]});
  }

  solid::IndexedMesh run(const std::stop_token& stop) {
    const auto& triangles = solid_.triangles;
    std::vector<std::vector<SumCell>> cells(triangles.size() + features_.ridges.size() + solid_.vertices.size());
    std::vector<glm::dvec3> normals;
    for (const auto& face : convex_.triangles) normals.push_back(solid::area_vector(turned_->vertices, face));
    tbb::parallel_for(size_t{0}, cells.size(), [&](size_t i) {
      if (stop.stop_requested()) return;
      const size_t first_vertex = triangles.size() + features_.ridges.size();
      cells[i] = i < triangles.size() ? cells_of_face(triangles[i])
                 : i < first_vertex   ? cells_of_ridge(features_.ridges[i - triangles.size()])
                                      : cells_of_vertex(i - first_vertex, normals);
    });
    throw_if_stopped(stop);
    for (const auto& face : triangles) add_face({{face.x, face.y, face.z}, 3}, {{origin_}, 1}, true);
    for (const auto& some : cells) {
      for (const auto& cell : some) add_boundary(cell);
      require_few_points(static_cast<double>(result_.triangles.size()));
    }
    solid::remove_duplicate_triangles(result_);
    solid::drop_unused_vertices(result_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::vector<SumCell> cells_of_face(const glm::uvec3& face) const {
    const auto up = solid::area_vector(solid_.vertices, face);
    const auto corners = std::span(turned_->vertices).first(origin_);
    const auto top = std::ranges::max_element(corners, {}, [&](const glm::dvec3& p) { return glm::dot(p, up); });
    return {{{{face.x, face.y, face.z}, 3}, {{origin_, static_cast<std::uint32_t>(top - corners.begin())}, 2}}};
  }

  [[nodiscard]] std::vector<SumCell> cells_of_ridge(const Features::Ridge& ridge) const {
    std::vector<SumCell> cells;
    if (ridge.wings.size() == 2 && glm::dot(ridge.wings[0], ridge.outward) > 0) return cells;
    for (const auto& other : turned_->ridges) {
      auto up = glm::cross(ridge.along, other.along);
      if (glm::dot(up, ridge.wings[0]) > 0) up = -up;
      if (is_below(ridge, up) && is_below(other, up))
        cells.push_back({{{ridge.from, ridge.to}, 2}, {{origin_, other.from, other.to}, 3}});
    }
    return cells;
  }

  [[nodiscard]] std::vector<SumCell> cells_of_vertex(std::uint32_t vertex,
                                                     const std::vector<glm::dvec3>& normals) const {
    std::vector<SumCell> cells;
    for (size_t i = 0; i < normals.size(); ++i) {
      const auto& face = convex_.triangles[i];
      if (features_.is_peak(vertex, normals[i]))
        cells.push_back({{{vertex}, 1}, {{origin_, face.x, face.y, face.z}, 4}});
    }
    return cells;
  }

  /// By the product rule.
  void add_boundary(const SumCell& cell) {
    const auto& [a, b] = cell;
    glm::dmat3 axes;
    for (int i = 1; i < a.count; ++i) axes[i - 1] = solid_.vertices[a.vertices.at(i)] - solid_.vertices[a.vertices[0]];
    for (int i = 1; i < b.count; ++i)
      axes[a.count + i - 2] = turned_->vertices[b.vertices.at(i)] - turned_->vertices[origin_];
    // The cells of a face and of a vertex run as their triangle does, even where they are flat.
    const bool is_positive = a.count != 2 || glm::determinant(axes) > 0;
    for (int i = 0; i < a.count && a.count > 1; ++i) add_face(a.without(i), b, is_positive == (i % 2 == 0));
    for (int i = 0; i < b.count; ++i) add_face(a, b.without(i), is_positive == ((a.count + i) % 2 == 1));
  }

  void add_face(Simplex a, Simplex b, bool is_forward) {
    const auto add_triangle = [&](glm::uvec3 of_a, glm::uvec3 of_b) {
      auto& triangle = result_.triangles.emplace_back();
      for (int i = 0; i < 3; ++i)
        triangle[is_forward ? i : 2 - i] = vertex_at(a.vertices.at(of_a[i]), b.vertices.at(of_b[i]));
    };
    if (a.count == 3) return add_triangle({0, 1, 2}, {0, 0, 0});
    if (b.count == 3) return add_triangle({0, 0, 0}, {0, 1, 2});
    // Every cell that has this parallelogram must choose the same diagonal.
    for (auto* edge : {&a, &b}) {
      if (edge->vertices[0] < edge->vertices[1]) continue;
      std::swap(edge->vertices[0], edge->vertices[1]);
      is_forward = !is_forward;
    }
    add_triangle({0, 1, 1}, {0, 0, 1});
    add_triangle({0, 1, 0}, {0, 1, 1});
  }

  std::uint32_t vertex_at(std::uint32_t a, std::uint32_t b) {
    const auto [entry, is_new] = known_.try_emplace(std::uint64_t{a} << 32 | b, result_.vertices.size());
    if (is_new) result_.vertices.push_back(solid_.vertices[a] + convex_.vertices[b]);
    return entry->second;
  }

  const solid::IndexedMesh& solid_;
  Features features_{solid_.vertices, solid_.triangles};
  solid::IndexedMesh convex_;
  std::uint32_t origin_ = 0;  ///< A vertex within it, after its own.
  std::optional<Features> turned_;
  std::unordered_map<std::uint64_t, std::uint32_t> known_;
  solid::IndexedMesh result_;
};

}  // namespace

solid::IndexedMesh convolve(const solid::IndexedMesh& solid, const Triangles& convex, const std::stop_token& stop) {
  return solid::run_in_isolation([&] { return Convolution(solid, convex).run(stop); });
}

}  // namespace kerf::modeling
