#include "solid/boolean.hpp"

#include <tbb/parallel_for_each.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <functional>

#include "solid/isolation.hpp"
#include "solid/junctions.hpp"
#include "solid/triangulation.hpp"
#include "util/fail.hpp"

namespace kerf::solid {

namespace {

/// An expression of no more meshes is always evaluated at once.
constexpr size_t kFewMeshes = 5;
constexpr size_t kBatches = 4;

size_t count_meshes(const Term* term) { return std::count_if(term, term + term->size, std::mem_fn(&Term::is_mesh)); }

/// None if the arrangement has given up.
std::optional<IndexedMesh> evaluate_at_once(const BooleanTree& tree, double least_tolerance, bool may_give_up,
                                            const Monitor& monitor) {
  constexpr std::uint64_t kSeeds = 8;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    auto found = arrange(tree, seed, may_give_up, monitor);
    if (!found) return std::nullopt;
    auto& arrangement = *found;
    if (arrangement.edges.empty()) return IndexedMesh();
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

/// Appends the operands of a group and of the like groups within it: to the second list if they are subtracted.
void list_operands(const Term* group, bool is_subtracted, std::array<std::vector<const Term*>, 2>& lists) {
  for_each_operand(group, [&](const Term* operand) {
    if (operand->kind == (operand->negated ? Term::Kind::any : group->kind)) {
      list_operands(operand, is_subtracted || operand->negated, lists);
    } else {
      lists.at(is_subtracted || operand->negated ? 1 : 0).push_back(operand);
    }
  });
}

/// Divide and conquer, for an expression that is too crowded for one pass. The result of each batch of operands has
/// lost their hidden and their flush faces, so the batches are far less crowded together.
IndexedMesh evaluate_in_batches(const BooleanTree& tree, double least_tolerance, const Monitor& monitor) {
  std::array<std::vector<const Term*>, 2> lists;
  list_operands(tree.terms.data(), false, lists);
  const auto operation = tree.terms[0].kind == Term::Kind::all ? CsgOp::intersect : CsgOp::unite;
  const size_t total = count_meshes(tree.terms.data());
  struct Batch {
    std::vector<const Term*> operands;
    size_t meshes = 0;
    bool is_subtracted = false;
    IndexedMesh result;
  };
  std::vector<Batch> batches;
  for (const bool is_subtracted : {false, true}) {
    for (const Term* operand : lists.at(is_subtracted ? 1 : 0)) {
      const size_t meshes = count_meshes(operand);
      if (batches.empty() || batches.back().is_subtracted != is_subtracted ||
          batches.back().meshes + meshes > (total + kBatches - 1) / kBatches)
        batches.push_back({.is_subtracted = is_subtracted});
      batches.back().operands.push_back(operand);
      batches.back().meshes += meshes;
    }
  }
  tbb::parallel_for_each(batches, [&](Batch& batch) {
    BooleanTree part;
    if (batch.operands.size() > 1) part.begin(batch.is_subtracted ? CsgOp::unite : operation);
    for (const Term* operand : batch.operands) part.add_copy(tree, operand);
    if (batch.operands.size() > 1) part.end();
    batch.result = evaluate_booleans(part, least_tolerance, {monitor.stop});
  });
  BooleanTree whole;
  whole.begin(CsgOp::subtract);
  for (const bool is_subtracted : {false, true}) {
    whole.begin(is_subtracted ? CsgOp::unite : operation);
    for (const auto& batch : batches) {
      if (batch.is_subtracted == is_subtracted) whole.add(batch.result, glm::dmat4(1), true);
    }
    whole.end();
  }
  whole.end();
  return evaluate_at_once(whole, least_tolerance, false, monitor).value();
}

}  // namespace

IndexedMesh evaluate_booleans(const BooleanTree& tree, double least_tolerance, const Monitor& monitor) {
  return run_in_isolation([&] {
    auto mesh = evaluate_at_once(tree, least_tolerance, count_meshes(tree.terms.data()) > kFewMeshes, monitor);
    return mesh ? std::move(*mesh) : evaluate_in_batches(tree, least_tolerance, monitor);
  });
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
