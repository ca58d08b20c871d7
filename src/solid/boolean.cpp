#include "solid/boolean.hpp"

#include <tbb/parallel_for_each.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <functional>
#include <set>

#include "solid/isolation.hpp"
#include "solid/junctions.hpp"
#include "solid/triangulation.hpp"
#include "util/fail.hpp"

namespace kerf::solid {

namespace {

/// A part of what was too crowded is likely to be so too.
constexpr double kPatienceInABatch = 0.1;
/// An expression of no more meshes is always evaluated at once.
constexpr size_t kFewMeshes = 5;
constexpr size_t kBatches = 4;

size_t count_meshes(const Term* term) { return std::count_if(term, term + term->size, std::mem_fn(&Term::is_mesh)); }

/// Where three flush faces leave one, its label is the first's plus the third's less the second's, and that may be no
/// operand's. The nearest is taken.
void snap_labels(const BooleanTree& tree, std::vector<Paint>& paints) {
  std::array<std::set<Label>, 2> known;
  for (const auto& term : tree.terms) {
    if (term.is_mesh()) known[0].insert(term.label);
  }
  std::ranges::unique_copy(tree.face_labels, std::inserter(known[1], known[1].end()));
  for (auto& paint : paints) {
    for (int i = 0; i < 2; ++i) {
      if (!known.at(i).contains(paint[i]))
        paint[i] = std::ranges::min(known.at(i), {}, [&](Label label) { return std::abs(label - paint[i]); });
    }
  }
}

/// None if the arrangement has given up.
std::optional<PaintedMesh> evaluate_at_once(const BooleanTree& tree, double least_tolerance, double patience,
                                            const Monitor& monitor) {
  constexpr std::uint64_t kSeeds = 8;
  // A crowd of vertices about the tolerance apart can leave edges that cross. Another jitter welds it in another way.
  constexpr std::uint64_t kSeedsAgainstOverlaps = 4;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    auto found = arrange(tree, seed, patience, monitor);
    if (!found) return std::nullopt;
    auto& arrangement = *found;
    if (arrangement.edges.empty()) return PaintedMesh();
    Bounds bounds;
    for (const auto& edge : arrangement.edges) bounds.add(arrangement.vertices[edge.from]);
    // It must also be above the jitter, which follows the size of the operands.
    const double tolerance = std::max({least_tolerance, kFlushTolerance * max_component(bounds.reach()),
                                       kLargestJitter * max_component(bounds_of(tree.operands).size())});
    auto mesh = merge_flush_faces(tree, std::move(arrangement), tolerance);
    if (!has_closed_loops(mesh)) continue;
    split_at_junctions(mesh, tolerance, monitor.stop);
    dissolve_straight_vertices(mesh, tolerance);
    auto result = triangulate(std::move(mesh), tolerance);
    if (result.has_overlaps && seed + 1 < kSeedsAgainstOverlaps) continue;
    snap_labels(tree, result.paints);
    return result;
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

std::optional<PaintedMesh> evaluate_patiently(const BooleanTree& tree, double least_tolerance, double patience,
                                              const Monitor& monitor);

/// Operands of one label, or one operand of several.
struct Batch {
  std::vector<const Term*> operands;
  size_t meshes = 0;
  bool is_subtracted = false;
  BooleanTree result;
};

/// Operands that follow each other in a model mostly lie closest. Dealt out like cards, they make batches that are less
/// crowded. The order of different labels must stay.
void deal_out(std::vector<const Term*>& operands) {
  const auto differs = [&](const Term* each) { return each->label == kMixed || each->label != operands[0]->label; };
  if (std::ranges::any_of(operands, differs)) return;
  std::vector<const Term*> dealt;
  for (size_t batch = 0; batch < kBatches; ++batch) {
    for (size_t i = batch; i < operands.size(); i += kBatches) dealt.push_back(operands[i]);
  }
  operands = std::move(dealt);
}

std::vector<Batch> make_batches(const Term* group) {
  std::array<std::vector<const Term*>, 2> lists;
  list_operands(group, false, lists);
  std::ranges::for_each(lists, deal_out);
  const size_t largest = (count_meshes(group) + kBatches - 1) / kBatches;
  std::vector<Batch> batches;
  for (const bool is_subtracted : {false, true}) {
    for (const Term* operand : lists.at(is_subtracted ? 1 : 0)) {
      const size_t meshes = count_meshes(operand);
      if (batches.empty() || batches.back().is_subtracted != is_subtracted ||
          batches.back().meshes + meshes > largest || operand->label == kMixed ||
          operand->label != batches.back().operands[0]->label)
        batches.push_back({.is_subtracted = is_subtracted});
      batches.back().operands.push_back(operand);
      batches.back().meshes += meshes;
    }
  }
  return batches;
}

/// Divide and conquer, for an expression that is too crowded for one pass. The result of each batch of operands has
/// lost their hidden and their flush faces, so the expression of those results is far less crowded.
BooleanTree evaluate_batches(const BooleanTree& tree, const Term* group, double least_tolerance,
                             const std::stop_token& stop) {
  const auto operation = group->kind == Term::Kind::all ? CsgOp::intersect : CsgOp::unite;
  auto batches = make_batches(group);
  tbb::parallel_for_each(batches, [&](Batch& batch) {
    const Label label = batch.operands[0]->label;
    if (label == kMixed) return void(batch.result = evaluate_batches(tree, batch.operands[0], least_tolerance, stop));
    BooleanTree part;
    if (batch.operands.size() > 1) part.begin(batch.is_subtracted ? CsgOp::unite : operation);
    for (const Term* operand : batch.operands) part.add_copy(tree, operand);
    if (batch.operands.size() > 1) part.end();
    batch.result.add(evaluate_patiently(part, least_tolerance, kPatienceInABatch, {stop}).value(), label);
  });
  BooleanTree whole;
  whole.begin(CsgOp::subtract);
  for (const bool is_subtracted : {false, true}) {
    whole.begin(is_subtracted ? CsgOp::unite : operation);
    for (const auto& batch : batches) {
      if (batch.is_subtracted == is_subtracted) whole.add_copy(batch.result, batch.result.terms.data());
    }
    whole.end();
  }
  whole.end();
  return whole;
}

std::optional<PaintedMesh> evaluate_patiently(const BooleanTree& tree, double least_tolerance, double patience,
                                              const Monitor& monitor) {
  return run_in_isolation([&] {
    const auto evaluate = [&](const BooleanTree& booleans, bool may_give_up) {
      may_give_up &= count_meshes(booleans.terms.data()) > kFewMeshes;
      return evaluate_at_once(booleans, least_tolerance, may_give_up ? patience : HUGE_VAL, monitor);
    };
    if (auto mesh = evaluate(tree, true)) return mesh;
    // Operands of different labels share no batch, so those may still be crowded.
    return evaluate(evaluate_batches(tree, tree.terms.data(), least_tolerance, monitor.stop),
                    tree.terms[0].label == kMixed);
  });
}

}  // namespace

std::optional<PaintedMesh> evaluate_booleans(const BooleanTree& tree, double least_tolerance, const Monitor& monitor) {
  return evaluate_patiently(tree, least_tolerance, 1, monitor);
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
