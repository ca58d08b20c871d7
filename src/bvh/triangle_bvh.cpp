// Spatial splits before the build, after Karras and Aila (2013), "Fast parallel construction of high-quality bounding
// volume hierarchies".
#include "bvh/triangle_bvh.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <numeric>

namespace kerf {
namespace {

/// A piece's box may waste this many times the area of the median triangle's box.
constexpr double kToleratedWaste = 2;
/// Splits make a tree deeper. They pay where a line through the mesh's box would meet so many boxes in vain.
constexpr double kWorthwhileWaste = 16;
/// The pieces that splitting may add, for each triangle of the mesh.
constexpr double kPiecesPerTriangle = 8;
/// In a large mesh it may add this many, or half as many as it has triangles.
constexpr double kManyPieces = 1 << 20;
constexpr int kMaxPieces = 256;
constexpr size_t kMedianSamples = 1024;

using TriangleCorners = std::span<const glm::vec3, 3>;

TriangleCorners corners_of(std::span<const glm::vec3> corners, size_t triangle) {
  return corners.subspan(3 * triangle).first<3>();
}

Bounds bounds_of(TriangleCorners triangle) {
  return {glm::min(triangle[0], glm::min(triangle[1], triangle[2])),
          glm::max(triangle[0], glm::max(triangle[1], triangle[2]))};
}

/// The area that its box would have if it were half of a rectangle, along the axes.
double ideal_area(TriangleCorners triangle) {
  const auto normal = glm::cross(glm::dvec3(triangle[1] - triangle[0]), glm::dvec3(triangle[2] - triangle[0]));
  return 2 * (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z));
}

/// The area that a triangle's box wastes, in multiples of `tolerated`; zero if it is less than that.
float wasted_area(TriangleCorners triangle, double tolerated) {
  const double area = bounds_of(triangle).area();
  const double waste = area > tolerated ? area - ideal_area(triangle) : 0;
  return waste > tolerated ? static_cast<float>(waste / tolerated) : 0;
}

double total_wasted_area(const Mesh& mesh, double tolerated) {
  constexpr size_t kGrain = 1 << 14;
  const auto add = [&](const tbb::blocked_range<size_t>& range, double sum) {
    for (size_t i = range.begin(); i < range.end(); ++i) sum += wasted_area(corners_of(mesh.corners, i), tolerated);
    return sum;
  };
  return tolerated * tbb::parallel_deterministic_reduce(tbb::blocked_range<size_t>(0, mesh.triangle_count(), kGrain),
                                                        0.0, add, std::plus());
}

double median_ideal_area(std::span<const glm::vec3> corners) {
  const size_t count = corners.size() / 3;
  std::vector<double> areas;
  for (size_t i = 0; i < count; i += count / kMedianSamples + 1) areas.push_back(ideal_area(corners_of(corners, i)));
  const auto median = areas.begin() + std::ssize(areas) / 2;
  std::ranges::nth_element(areas, median);
  return *median;
}

/// How many pieces to add for each triangle; none at all if the mesh is best left whole.
std::vector<float> piece_counts(const Mesh& mesh) {
  const double tolerated = kToleratedWaste * median_ideal_area(mesh.corners);
  if (!(tolerated > 0) || total_wasted_area(mesh, tolerated) < kWorthwhileWaste * mesh.bounds.area()) return {};
  std::vector<float> counts(mesh.triangle_count());
  tbb::parallel_for(size_t{0}, counts.size(), [&](size_t i) {
    // The pieces of a long triangle shrink in two dimensions.
    counts[i] = std::min(std::sqrt(wasted_area(corners_of(mesh.corners, i), tolerated)), float{kMaxPieces});
  });
  const double wanted = std::reduce(counts.begin(), counts.end(), 0.0);
  const auto count = static_cast<double>(counts.size());
  const double allowed = std::clamp(int{gpu::REF_INDEX_MASK} - count, 0.0,
                                    std::min(kPiecesPerTriangle * count, std::max(kManyPieces, count / 2)));
  if (wanted > allowed) {
    for (float& each : counts) each *= static_cast<float>(allowed / wanted);
  }
  return counts;
}

/// The coarsest plane of a binary grid that lies in the middle half of the span. Neighbors are then cut alike.
double split_position(double low, double high) {
  const double margin = (high - low) / 4;
  for (double step = std::ldexp(2.0, std::ilogb(high - low));; step /= 2) {
    if (const double at = step * std::ceil((low + margin) / step); at <= high - margin) return at;
  }
}

/// A triangle that a box clips has at most nine corners.
using Piece = boost::container::small_vector<glm::dvec3, 9>;

/// Cuts a convex polygon into so many pieces, each time across the longest side of its box.
void split_polygon(const Piece& polygon, int pieces, double margin, std::vector<FloatBox>& boxes) {
  Bounds box;
  for (const auto& corner : polygon) box.add(corner);
  const int axis = box.longest_axis();
  if (pieces < 2 || box.size()[axis] <= ROUNDING_ERROR * max_component(box.reach()))
    return boxes.push_back(float_box(box.grown(glm::dvec3(margin))));
  const double at = split_position(box.low[axis], box.high[axis]);
  std::array<Piece, 2> sides;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const auto& from = polygon[i];
    const auto& to = polygon[(i + 1) % polygon.size()];
    sides[from[axis] < at ? 0 : 1].push_back(from);
    if ((from[axis] < at) == (to[axis] < at)) continue;
    for (auto& side : sides) side.push_back(glm::mix(from, to, (at - from[axis]) / (to[axis] - from[axis])));
  }
  const int below =
      std::clamp<int>(static_cast<int>(std::lround(pieces * (at - box.low[axis]) / box.size()[axis])), 1, pieces - 1);
  split_polygon(sides[0], below, margin, boxes);
  split_polygon(sides[1], pieces - below, margin, boxes);
}

/// The builder's items: the whole triangles, and then the pieces of the others.
struct References {
  std::vector<std::uint32_t> triangles;
  std::uint32_t whole_count = 0;
  std::vector<FloatBox> piece_boxes;
};

References references_to(const Mesh& mesh, const std::vector<float>& extra_pieces) {
  const std::span corners(mesh.corners);
  References references;
  std::vector<std::uint32_t> split;
  for (std::uint32_t i = 0; i < mesh.triangle_count(); ++i)
    (extra_pieces[i] < 1 ? references.triangles : split).push_back(i);
  references.whole_count = static_cast<std::uint32_t>(references.triangles.size());

  std::vector<std::vector<FloatBox>> pieces(split.size());
  tbb::parallel_for(size_t{0}, split.size(), [&](size_t i) {
    const auto triangle = corners_of(corners, split[i]);
    const int count = 1 + static_cast<int>(extra_pieces[split[i]]);
    pieces[i].reserve(count);
    // The rounding error of a test is that of the whole triangle.
    const double error = ROUNDING_ERROR * max_component(bounds_of(triangle).reach());
    split_polygon({triangle.begin(), triangle.end()}, count, error, pieces[i]);
  });
  for (size_t i = 0; i < split.size(); ++i) {
    references.triangles.insert(references.triangles.end(), pieces[i].size(), split[i]);
    references.piece_boxes.insert(references.piece_boxes.end(), pieces[i].begin(), pieces[i].end());
  }
  return references;
}

}  // namespace

TriangleBvh build_triangle_bvh(const Mesh& mesh, bool may_split, std::vector<gpu::BvhNode>& nodes,
                               const std::stop_token& stop) {
  require_leaves_fit(mesh.triangle_count());
  BvhConfig config{.first_leaf = REF_TRIANGLES, .max_leaf_size = gpu::MAX_LEAF_TRIANGLES, .stop = stop};
  const auto whole_box = [&](std::uint32_t i) { return triangle_box(bounds_of(corners_of(mesh.corners, i))); };
  const auto extra_pieces = may_split && !mesh.corners.empty() ? piece_counts(mesh) : std::vector<float>();
  if (std::ranges::all_of(extra_pieces, [](float extra) { return extra < 1; }))
    return {build_bvh(mesh.triangle_count(), whole_box, config, nodes)};

  const auto references = references_to(mesh, extra_pieces);
  const auto box_of = [&, whole = references.whole_count](std::uint32_t i) {
    return i < whole ? whole_box(references.triangles[i]) : references.piece_boxes[i - whole];
  };
  const size_t first_node = nodes.size();
  config.first_lone_item = references.whole_count;
  TriangleBvh bvh{build_bvh(references.triangles.size(), box_of, config, nodes), true};

  // A triangle is stored where its first piece is, and the leaves of the others refer to that place.
  std::vector<std::uint32_t> places(mesh.triangle_count(), NO_INDEX);
  std::vector<std::uint32_t> order;
  order.reserve(places.size());
  for (auto& item : bvh.order) {
    auto& place = places[references.triangles[item]];
    if (place == NO_INDEX) {
      place = static_cast<std::uint32_t>(order.size());
      order.push_back(references.triangles[item]);
    }
    item = place;
  }
  const auto placed = [&](gpu::NodeRef ref) {
    return ref < REF_TRIANGLES ? ref : ref - (ref & gpu::REF_INDEX_MASK) + bvh.order[ref & gpu::REF_INDEX_MASK];
  };
  tbb::parallel_for(first_node, nodes.size(), [&](size_t i) {
    nodes[i].children = {placed(nodes[i].children.x), placed(nodes[i].children.y)};
  });
  bvh.root = placed(bvh.root);
  bvh.order = std::move(order);
  return bvh;
}

}  // namespace kerf
