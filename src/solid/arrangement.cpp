#include "solid/arrangement.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <utility>

#include "solid/stubs.hpp"
#include "util/fail.hpp"

namespace kerf::solid {
namespace {

// In steps of the grid. All is far below any tolerance, and far above the error of doubles.
/// Each mesh grows, so that flush faces mostly overlap and leave no skin. A cutter grows more.
constexpr double kGrowth = 0x1p19;
constexpr double kVertexJitter = 0x1p9;

constexpr double kPairsPerLeaf = 1200;
constexpr size_t kParallelFragments = 100;

// Work is counted in tests of a pair of triangles.
constexpr double kWorkOfAFragment = 8;
constexpr double kWorkOfACrossing = 40;
constexpr double kBudgetOfATriangle = 2000;
constexpr double kLeastBudget = 500'000;
constexpr double kLargestBudget = 1e12;
/// Of pairs times meshes squared. The triple points of such a leaf would take longer than a whole pass.
constexpr double kCrowdedLeaf = 1e7;

/// In [-1, 1] on each axis.
glm::dvec3 random_vector(std::uint64_t seed) {
  const auto bits = scramble(scramble(seed + 1));
  constexpr std::uint64_t kMask = (1 << 21) - 1;
  return glm::dvec3(bits & kMask, bits >> 21 & kMask, bits >> 42 & kMask) * 0x1p-20 - 1.0;
}

/// Appends each mesh, with the number of cuts that it lies within.
void count_cuts(const Term* term, int cuts, std::vector<std::pair<const Term*, int>>& counts) {
  if (term->is_mesh()) counts.emplace_back(term, cuts);
  for_each_operand(term, [&](const Term* operand) { count_cuts(operand, cuts + (operand->negated ? 1 : 0), counts); });
}

GridMesh jitter_operands(const BooleanTree& tree, std::uint64_t seed) {
  constexpr int kMostCuts = 3;
  const auto& vertices = tree.operands.vertices;
  const auto bounds = bounds_of(tree.operands);
  GridMesh mesh{tree.operands, bounds.center(), std::max(max_component(bounds.size()) / kGridReach, 1e-300)};
  mesh.points.resize(vertices.size());
  std::vector<std::pair<const Term*, int>> cuts;
  count_cuts(tree.terms.data(), 0, cuts);
  seed = scramble(seed);
  tbb::parallel_for(size_t{0}, cuts.size(), [&](size_t operand) {
    const size_t first = cuts[operand].first->first_vertex;
    const size_t end = cuts[operand].first->vertex_end;
    Bounds own;
    for (size_t i = first; i < end; ++i) own.add(vertices[i]);
    // A uniform scaling keeps parallel faces from crossing.
    const auto fixed = own.center() + 0.1 * own.size() * random_vector(seed - 2 * operand - 1);
    const double growth =
        1 + 3 * std::min(cuts[operand].second, kMostCuts) + random_vector(seed - 2 * operand - 2).x / 2;
    const double per_length = 2 * kGrowth * growth / std::max(max_component(own.size()), mesh.step);
    for (size_t i = first; i < end; ++i) {
      const auto jitter = per_length * (vertices[i] - fixed) + kVertexJitter * random_vector(seed + i);
      mesh.points[i] = 2.0 * glm::floor(((vertices[i] - mesh.center) / mesh.step + jitter) / 2.0);
    }
  });
  return mesh;
}

/// Joins the results of parallel tasks in a deterministic order.
using StubBatches = std::list<Stubs>;

/// Work is limited in all, and in each subtree at some depth. Where all of space is crowded, the first of those to run
/// out saves the work on the others. Whether it runs out does not depend on the order of the work.
class Budget {
 public:
  Budget(const IndexedMesh& operands, double patience)
      : whole_(patience * (kLeastBudget + kBudgetOfATriangle * static_cast<double>(operands.triangles.size()))) {}

  [[nodiscard]] bool is_spent() const { return is_spent_; }

  /// `cell` is its index in a binary heap, or that of an ancestor at `kDepth`. Returns whether anything is left.
  bool spend(size_t cell, double work) {
    const auto add = [&](size_t index) {
      return static_cast<double>(spent_.at(index) += static_cast<std::int64_t>(work));
    };
    if (std::isfinite(whole_) && (add(0) > whole_ || add(cell) > kShareOfASubtree * whole_)) is_spent_ = true;
    return !is_spent_;
  }

  static size_t child_of(size_t cell, size_t side) { return cell >> kDepth == 0 ? 2 * cell + side : cell; }

 private:
  static constexpr int kDepth = 5;
  static constexpr double kShareOfASubtree = 0.125;

  double whole_;
  std::array<std::atomic<std::int64_t>, 2 << kDepth> spent_{};
  std::atomic<bool> is_spent_ = false;
};

class Subdivision {
 public:
  Subdivision(const GridMesh& mesh, std::span<Density> multiplicities, Budget& budget, const Monitor& monitor)
      : mesh_(mesh), multiplicities_(multiplicities), budget_(budget), monitor_(monitor) {}

  /// Where many triangles meet, no split parts them. So each split that gains little doubles the size of a leaf.
  /// `share` is the cell's part of the whole work, or zero if an ancestor reports that.
  void visit(Cell cell, size_t index, double pairs_per_leaf, double share, StubBatches& out) {
    constexpr double kLeastShare = 1e-3;
    if (cell.terms.empty() || monitor_.stop.stop_requested()) return report(share);
    const double pairs = cell.pair_count();
    const auto split = pairs > pairs_per_leaf ? choose_split(cell) : std::nullopt;
    const auto meshes = static_cast<double>(std::ranges::count_if(cell.terms, &Term::is_mesh));
    const bool is_crowded = !split && pairs * meshes * meshes > kCrowdedLeaf;
    const double work = is_crowded ? kLargestBudget
                        : split    ? kWorkOfAFragment * static_cast<double>(cell.fragments.size())
                                   : pairs;
    if (!budget_.spend(index, work)) return;
    if (!split) {
      budget_.spend(index,
                    kWorkOfACrossing * static_cast<double>(find_stubs(mesh_, cell, multiplicities_, out.back())));
      return report(share);
    }
    std::array<Cell, 2> halves;
    const bool is_parallel = cell.fragments.size() >= kParallelFragments;
    for_both(is_parallel, [&](size_t side) { halves.at(side) = make_half(mesh_, cell, *split, side == 1); });
    cell = {};
    const std::array counts{halves[0].pair_count(), halves[1].pair_count()};
    if (counts[0] + counts[1] > 1.1 * pairs || std::max(counts[0], counts[1]) > 0.95 * pairs) pairs_per_leaf *= 2;
    StubBatches later(is_parallel ? 1 : 0);
    for_both(is_parallel, [&](size_t side) {
      visit(std::move(halves.at(side)), Budget::child_of(index, side), pairs_per_leaf,
            share < kLeastShare ? 0 : share / 2, is_parallel && side == 1 ? later : out);
    });
    out.splice(out.end(), later);
    if (share < kLeastShare) report(share);
  }

 private:
  static void for_both(bool is_parallel, const auto& work) {
    if (is_parallel) return tbb::parallel_invoke([&] { work(0); }, [&] { work(1); });
    work(0);
    work(1);
  }

  void report(double share) {
    if (share == 0 || !monitor_.on_progress) return;
    const std::scoped_lock lock(mutex_);
    monitor_.on_progress(done_ += share);
  }

  const GridMesh& mesh_;
  std::span<Density> multiplicities_;
  Budget& budget_;
  const Monitor& monitor_;
  std::mutex mutex_;
  double done_ = 0;
};

/// Appends the crossings to `vertices`, and makes the stubs refer to those.
Stubs gather_stubs(StubBatches batches, std::vector<glm::dvec3>& vertices) {
  Stubs all;
  for (; !batches.empty(); batches.pop_front()) {
    const auto& batch = batches.front();
    for (const auto& stub : batch.on_edges) all.on_edges.emplace_back(stub).crossing += vertices.size();
    for (const auto& stub : batch.on_lines) all.on_lines.emplace_back(stub).crossing += vertices.size();
    vertices.insert(vertices.end(), batch.crossings.begin(), batch.crossings.end());
  }
  return all;
}

/// The running sum of the stubs along a line is the multiplicity of each stretch. The order of crossings that nearly
/// coincide need not be right: any order gives closed loops.
class EdgeJoiner {
 public:
  EdgeJoiner(const IndexedMesh& operands, const std::vector<glm::dvec3>& vertices, std::vector<FaceEdge>& edges)
      : operands_(operands), vertices_(vertices), edges_(edges) {}

  void join_along_edges(std::vector<EdgeStub>& stubs, std::span<Density> multiplicities) {
    const auto key = [&](const EdgeStub& stub) {
      const auto offset = vertices_[stub.crossing] - vertices_[stub.low];
      return std::pair(glm::dot(offset, offset), stub.crossing);
    };
    tbb::parallel_sort(stubs, [&](const EdgeStub& a, const EdgeStub& b) {
      return a.half_edge != b.half_edge ? a.half_edge < b.half_edge : key(a) < key(b);
    });
    auto stub = stubs.begin();
    for (std::uint32_t half_edge = 0; half_edge < multiplicities.size(); ++half_edge) {
      const auto& corners = operands_.triangles[half_edge / 3];
      const auto start = corners[static_cast<int>(half_edge % 3)];
      const auto end = corners[static_cast<int>((half_edge + 1) % 3)];
      const int direction = start < end ? 1 : -1;
      auto from = std::min(start, end);
      auto multiplicity = multiplicities[half_edge];
      for (; stub != stubs.end() && stub->half_edge == half_edge; multiplicity += stub++->jump)
        add_edge(half_edge / 3, std::exchange(from, stub->crossing), stub->crossing, direction * multiplicity);
      add_edge(half_edge / 3, from, std::max(start, end), direction * multiplicity);
    }
  }

  void join_along_lines(std::vector<LineStub>& stubs) {
    const auto key = [](const LineStub& stub) { return std::tie(stub.first, stub.second, stub.crossing); };
    tbb::parallel_sort(stubs, [&](const LineStub& a, const LineStub& b) { return key(a) < key(b); });
    std::vector<LineStub> line;
    for (size_t i = 0; i < stubs.size(); ++i) {
      line.push_back(stubs[i]);
      if (i + 1 < stubs.size() && stubs[i + 1].first == line[0].first && stubs[i + 1].second == line[0].second)
        continue;
      join_line(line);
      line.clear();
    }
  }

 private:
  void add_edge(std::uint32_t triangle, std::uint32_t from, std::uint32_t to, const Density& multiplicity) {
    if (multiplicity != Density(0)) edges_.push_back({triangle, from, to, multiplicity});
  }

  void join_line(std::vector<LineStub>& line) {
    const auto first = line[0].first;
    const auto second = line[0].second;
    Density unended(0);
    for (const auto& stub : line) unended += stub.starts;
    // Two triangles that share a vertex cross from there.
    for (int i = 0; i < 3 && unended != Density(0); ++i) {
      const auto vertex = operands_.triangles[first][i];
      if (glm::any(glm::equal(operands_.triangles[second], glm::uvec3(vertex))))
        line.push_back({first, second, vertex, -unended});
    }
    if (line.size() > 2) {
      Bounds bounds;
      for (const auto& stub : line) bounds.add(vertices_[stub.crossing]);
      std::ranges::sort(line, {}, [&, axis = bounds.longest_axis()](const LineStub& stub) {
        return std::pair(vertices_[stub.crossing][axis], stub.crossing);
      });
    }
    Density multiplicity(0);
    for (size_t i = 1; i < line.size(); ++i) {
      multiplicity += line[i - 1].starts;
      add_edge(first, line[i - 1].crossing, line[i].crossing, multiplicity);
      add_edge(second, line[i - 1].crossing, line[i].crossing, -multiplicity);
    }
  }

  const IndexedMesh& operands_;
  const std::vector<glm::dvec3>& vertices_;
  std::vector<FaceEdge>& edges_;
};

}  // namespace

std::optional<Arrangement> arrange(const BooleanTree& tree, std::uint64_t seed, double patience,
                                   const Monitor& monitor) {
  if (tree.operands.triangles.empty()) return Arrangement();
  const auto mesh = jitter_operands(tree, seed);
  std::vector<Density> multiplicities(3 * tree.operands.triangles.size());
  StubBatches batches(1);
  Budget budget(tree.operands, patience);
  Subdivision subdivision(mesh, multiplicities, budget, monitor);
  subdivision.visit(make_root_cell(mesh, tree.terms), 1, kPairsPerLeaf, 1, batches);
  throw_if_stopped(monitor.stop);
  if (budget.is_spent()) return std::nullopt;

  Arrangement result{tree.operands.vertices};
  auto stubs = gather_stubs(std::move(batches), result.vertices);
  std::vector<FaceEdge> on_lines;
  tbb::parallel_invoke(
      [&] {
        EdgeJoiner(tree.operands, result.vertices, result.edges).join_along_edges(stubs.on_edges, multiplicities);
      },
      [&] { EdgeJoiner(tree.operands, result.vertices, on_lines).join_along_lines(stubs.on_lines); });
  result.edges.insert(result.edges.end(), on_lines.begin(), on_lines.end());
  return result;
}

}  // namespace kerf::solid
