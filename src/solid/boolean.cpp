#include "solid/boolean.hpp"

#include <tbb/parallel_sort.h>

#include "solid/isolation.hpp"
#include "solid/junctions.hpp"
#include "solid/triangulation.hpp"
#include "util/fail.hpp"

namespace kerf::solid {

namespace {

IndexedMesh find_boundary(const BooleanTree& tree, double least_tolerance, const Monitor& monitor) {
  constexpr std::uint64_t kSeeds = 8;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    auto arrangement = arrange(tree, seed, monitor);
    if (arrangement.edges.empty()) return {};
    Bounds bounds;
    for (const auto& edge : arrangement.edges) bounds.add(arrangement.vertices[edge.from]);
    // It must also be above the jitter, which follows the size of the operands.
    const double tolerance = std::max({least_tolerance, kFlushTolerance * max_component(bounds.reach()),
                                       kLargestJitter * max_component(bounds_of(tree.operands).size())});
    auto mesh = merge_flush_faces(tree.operands, std::move(arrangement), tolerance);
    if (!has_closed_loops(mesh)) continue;
    split_at_junctions(mesh, tolerance, monitor.stop);
    dissolve_straight_vertices(mesh, tolerance);
    return triangulate(std::move(mesh), tolerance);
  }
  fail("an operand of its booleans is not closed");
}

}  // namespace

IndexedMesh evaluate_booleans(const BooleanTree& tree, double least_tolerance, const Monitor& monitor) {
  return run_in_isolation([&] { return find_boundary(tree, least_tolerance, monitor); });
}

void remove_duplicate_triangles(IndexedMesh& mesh) {
  struct Sorted {
    std::array<std::uint32_t, 3> corners;
    bool is_flipped;
  };
  std::vector<Sorted> all;
  all.reserve(mesh.triangles.size());
  for (auto corners : mesh.triangles) {
    while (corners.x > corners.y || corners.x > corners.z) corners = {corners.y, corners.z, corners.x};
    all.push_back({{corners.x, std::min(corners.y, corners.z), std::max(corners.y, corners.z)}, corners.y > corners.z});
  }
  tbb::parallel_sort(all, [](const Sorted& a, const Sorted& b) { return a.corners < b.corners; });
  mesh.triangles.clear();
  int sum = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    sum += all[i].is_flipped ? -1 : 1;
    if (i + 1 < all.size() && all[i + 1].corners == all[i].corners) continue;
    auto [a, b, c] = all[i].corners;
    if (sum < 0) std::swap(b, c);
    if (sum != 0) mesh.triangles.emplace_back(a, b, c);
    // The others of a face that is there several times get a vertex of their own.
    for (int copy = 1; copy < std::abs(sum); ++copy) {
      const auto middle = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back(
          glm::mix((mesh.vertices[a] + mesh.vertices[b]) / 2.0, mesh.vertices[c], 1.0 / (2 + copy)));
      mesh.triangles.insert(mesh.triangles.end(), {{a, b, middle}, {b, c, middle}, {c, a, middle}});
    }
    sum = 0;
  }
}

}  // namespace kerf::solid
