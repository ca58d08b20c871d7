#include "scene/mesh_repair.hpp"

#include <fmt/ranges.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

#include "scene/mesh_topology.hpp"

namespace kerf {
namespace {

// Relative to the mesh's size. A crack is welded at the first width or, if that leaves no inside, at the second.
constexpr double kRoundingGap = 1e-9;
constexpr double kNarrowCrack = 1e-5;
constexpr double kWideCrack = 1e-3;
/// Of the area of the holes to that of the mesh. It is that of a hemisphere.
constexpr double kMaxFilledShare = 0.5;

/// An implicit k-d tree over some corners of a mesh.
class CornerTree {
 public:
  struct Item {
    glm::vec3 point;
    std::uint32_t corner;
  };

  explicit CornerTree(std::vector<Item> items) : items_(std::move(items)) { arrange(items_, 0); }

  void for_each_in(const Bounds& box, const auto& visit) const { search(items_, 0, box, visit); }

 private:
  static void arrange(std::span<Item> items, int axis) {
    if (items.size() < 2) return;
    std::ranges::nth_element(items, items.begin() + std::ssize(items) / 2, {},
                             [=](const Item& item) { return item.point[axis]; });
    arrange(items.first(items.size() / 2), (axis + 1) % 3);
    arrange(items.subspan(items.size() / 2 + 1), (axis + 1) % 3);
  }

  static void search(std::span<const Item> items, int axis, const Bounds& box, const auto& visit) {
    if (items.empty()) return;
    const auto& middle = items[items.size() / 2];
    if (box.contains(middle.point)) visit(middle);
    if (box.low[axis] <= middle.point[axis]) search(items.first(items.size() / 2), (axis + 1) % 3, box, visit);
    if (box.high[axis] >= middle.point[axis]) search(items.subspan(items.size() / 2 + 1), (axis + 1) % 3, box, visit);
  }

  std::vector<Item> items_;
};

/// The moments of a shell, about the mesh's center.
struct Shell {
  double volume = 0;
  glm::dvec3 moment{0};
  Bounds bounds;
};

class Repair {
 public:
  Repair(const MeshPtr& mesh, MeshTopology topology, double crack_width)
      : mesh_(mesh), topology_(std::move(topology)), size_(glm::length(mesh->bounds.size())) {
    const bool was_closed = topology_.open.empty();
    const auto first_open = was_closed ? 0 : topology_.open.front();
    const auto complaint = fmt::format("{} edges border a hole, such as {} to {}", topology_.open.size(),
                                       place(first_open), place(MeshTopology::next(first_open)));
    tolerance_ = crack_width * size_ + 1e-6 * max_component(mesh->bounds.reach());
    for (const auto step : {&Repair::weld, &Repair::drop_duplicates, &Repair::split_at_t_junctions,
                            &Repair::orient_faces, &Repair::fill_holes}) {
      if (topology_.open.empty()) break;
      (this->*step)();
      if (std::exchange(is_changed_, false)) topology_ = MeshTopology(*mesh_);
    }
    result = {.was_closed = was_closed, .filled_share = filled_area_ / std::max(area_ - filled_area_, 1e-300)};
    if (result.filled_share > kMaxFilledShare || !orient_shells()) {
      result.message = fmt::format("{}: the mesh {}", mesh->source,
                                   was_closed ? "encloses nothing" : "is not closed, and has no inside: " + complaint);
      return;
    }
    result.mesh = mesh_;
    std::vector<std::string> sentences;
    for (const auto& [what, found] : findings_)
      sentences.push_back(fmt::format("{} at {}{}", what, found.place,
                                      found.count > 1 ? fmt::format(" and {} more", found.count - 1) : ""));
    if (!sentences.empty())
      result.message = fmt::format("{}: repaired to make a solid: {}", mesh->source, fmt::join(sentences, "; "));
  }

  SolidMesh result;

 private:
  struct Finding {
    std::string place;
    size_t count = 0;
  };

  [[nodiscard]] glm::dvec3 at(size_t corner) const { return mesh_->corners[corner]; }
  [[nodiscard]] std::string place(size_t corner) const {
    const auto point = mesh_->origin + at(corner);
    return fmt::format("({1:.{0}g}, {2:.{0}g}, {3:.{0}g})", mesh_->origin == glm::dvec3(0) ? 6 : 10, point.x, point.y,
                       point.z);
  }
  [[nodiscard]] double area_of(size_t triangle) const {
    const auto first = at(3 * triangle);
    return glm::length(glm::cross(at(3 * triangle + 1) - first, at(3 * triangle + 2) - first)) / 2;
  }

  void note(std::string_view what, size_t corner) {
    if (auto& found = findings_[what]; found.count++ == 0) found.place = place(corner);
  }

  /// Copy on write.
  Mesh& edit() {
    if (!copy_) mesh_ = copy_ = std::make_shared<Mesh>(*mesh_);
    copy_->unrounded = {};
    is_changed_ = true;
    return *copy_;
  }

  void add_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    edit().for_each_corner_array([&](auto& values) { values.insert(values.end(), {values[a], values[b], values[c]}); });
    if (!copy_->parts.empty()) copy_->parts.push_back(copy_->parts[a / 3]);
  }

  [[nodiscard]] std::set<std::uint32_t> rim_vertices() const {
    std::set<std::uint32_t> vertices;
    for (const auto corner : topology_.open) vertices.insert(topology_.vertex_of[corner]);
    return vertices;
  }

  [[nodiscard]] CornerTree rim_tree() const {
    std::vector<CornerTree::Item> items;
    for (const auto vertex : rim_vertices()) items.push_back({mesh_->corners[vertex], vertex});
    return CornerTree(std::move(items));
  }

  void weld() {
    const auto tree = rim_tree();
    std::unordered_map<std::uint32_t, std::uint32_t> target;
    for (const auto vertex : rim_vertices()) {
      if (target.contains(vertex)) continue;
      tree.for_each_in(Bounds{at(vertex), at(vertex)}.grown(glm::dvec3(tolerance_)), [&](const auto& other) {
        const bool is_new = target.try_emplace(other.corner, vertex).second;
        if (is_new && glm::distance(at(vertex), at(other.corner)) > kRoundingGap * size_) note("a crack", vertex);
      });
    }
    for (size_t corner = 0; corner < topology_.vertex_of.size(); ++corner) {
      const auto found = target.find(topology_.vertex_of[corner]);
      if (found != target.end() && found->second != found->first) edit().corners[corner] = at(found->second);
    }
  }

  /// Shells that overlap may rightly share a face, so duplicates go only if that leaves fewer open edges.
  void drop_duplicates() {
    std::vector<std::pair<std::array<std::uint32_t, 3>, size_t>> triangles(mesh_->triangle_count());
    for (size_t i = 0; i < triangles.size(); ++i) {
      auto& [vertices, index] = triangles[i];
      std::copy_n(&topology_.vertex_of[3 * (index = i)], 3, vertices.begin());
      std::rotate(vertices.begin(), std::ranges::min_element(vertices), vertices.end());
    }
    tbb::parallel_sort(triangles);
    std::vector<size_t> duplicates;
    for (size_t i = 1; i < triangles.size(); ++i) {
      if (triangles[i].first == triangles[i - 1].first) duplicates.push_back(triangles[i].second);
    }
    if (duplicates.empty()) return;
    std::ranges::sort(duplicates, std::greater());
    Mesh rest = *mesh_;
    for (const size_t triangle : duplicates) rest.erase(triangle);
    if (MeshTopology(rest).open.size() >= topology_.open.size()) return;
    for (const size_t triangle : duplicates) note("a duplicate face", 3 * triangle);
    for (const size_t triangle : duplicates) edit().erase(triangle);
  }

  void split_at_t_junctions() {
    const auto tree = rim_tree();
    // Splitting a triangle moves its next edge to a new one.
    std::unordered_map<std::uint32_t, std::uint32_t> moved;
    for (const auto original : topology_.open) {
      const auto from = moved.contains(original) ? moved.at(original) : original;
      const auto to = MeshTopology::next(from);
      const auto opposite = MeshTopology::next(to);
      const auto along = at(to) - at(from);
      Bounds box{at(from), at(from)};
      box.add(at(to));
      std::map<double, glm::vec3, std::greater<>> junctions;
      tree.for_each_in(box.grown(glm::dvec3(tolerance_)), [&](const CornerTree::Item& item) {
        const auto offset = glm::dvec3(item.point) - at(from);
        const double share = glm::dot(offset, along) / glm::dot(along, along);
        if (share > 0 && share < 1 && glm::distance(offset, share * along) <= tolerance_ &&
            glm::dvec3(item.point) != at(opposite))
          junctions[share] = item.point;
      });
      double remaining = 1;
      for (const auto& [share, point] : junctions) {
        const auto added = static_cast<std::uint32_t>(mesh_->corners.size());
        add_triangle(from, to, opposite);
        moved.try_emplace(to, added + 1);
        const auto blend = static_cast<float>(share / std::exchange(remaining, share));
        copy_->for_each_corner_array(
            [&](auto& values) { values[to] = values[added] = glm::mix(values[from], values[to], blend); });
        copy_->corners[to] = copy_->corners[added] = point;
        note("a T-junction", to);
      }
    }
  }

  /// In each patch of triangles that meet two at an edge, those with less area are turned to agree with the rest.
  void orient_faces() {
    std::vector<int> side_of(mesh_->triangle_count(), 0);
    for (std::uint32_t seed = 0; seed < side_of.size(); ++seed) {
      if (side_of[seed] != 0) continue;
      side_of[seed] = 1;
      std::vector patch{seed};
      double balance = 0;
      for (size_t i = 0; i < patch.size(); ++i) {
        const auto triangle = patch[i];
        balance += side_of[triangle] * area_of(triangle);
        for (auto corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
          const auto twin = topology_.twin[corner];
          if (twin == MeshTopology::kNone || side_of[twin / 3] != 0) continue;
          side_of[twin / 3] =
              topology_.vertex_of[twin] == topology_.vertex_of[corner] ? -side_of[triangle] : side_of[triangle];
          patch.push_back(twin / 3);
        }
      }
      for (const size_t triangle : patch) {
        if ((side_of[triangle] < 0) == (balance < 0)) continue;
        note("a flipped face", 3 * triangle);
        edit().flip(triangle);
      }
    }
  }

  /// Open half-edges always form closed loops. Where loops touch, the sharpest turn follows a crack.
  void fill_holes() {
    std::multimap<std::uint32_t, std::uint32_t> leaving;
    for (const auto corner : topology_.open) leaving.emplace(topology_.vertex_of[corner], corner);
    const auto direction = [&](std::uint32_t corner) {
      return glm::normalize(at(MeshTopology::next(corner)) - at(corner));
    };
    while (!leaving.empty()) {
      std::vector loop{leaving.extract(leaving.begin()).mapped()};
      const auto end_vertex = [&] { return topology_.vertex_of[MeshTopology::next(loop.back())]; };
      while (end_vertex() != topology_.vertex_of[loop.front()]) {
        const auto [first, last] = leaving.equal_range(end_vertex());
        const auto turn = [&](const auto& entry) { return glm::dot(direction(loop.back()), direction(entry.second)); };
        loop.push_back(leaving.extract(std::ranges::min_element(first, last, {}, turn)).mapped());
      }
      note("a hole", loop.front());
      fill(loop);
    }
    for (size_t triangle = 0; triangle < mesh_->triangle_count(); ++triangle) area_ += area_of(triangle);
  }

  /// Ear clipping, the shortest diagonal first.
  void fill(const std::vector<std::uint32_t>& loop) {
    std::vector<size_t> before(loop.size());
    std::vector<size_t> after(loop.size());
    for (size_t i = 0; i < loop.size(); ++i) before[after[i] = (i + 1) % loop.size()] = i;
    const auto ear = [&](size_t i) { return std::pair(glm::distance(at(loop[before[i]]), at(loop[after[i]])), i); };
    std::set<std::pair<double, size_t>> ears;
    for (size_t i = 0; i < loop.size(); ++i) ears.insert(ear(i));
    while (ears.size() >= 3) {
      const size_t tip = ears.extract(ears.begin()).value().second;
      add_triangle(loop[after[tip]], loop[tip], loop[before[tip]]);
      filled_area_ += area_of(mesh_->triangle_count() - 1);
      if (!copy_->normals.empty()) std::fill_n(copy_->normals.rbegin(), 3, glm::vec3(0));
      for (const size_t neighbor : {before[tip], after[tip]}) ears.erase(ear(neighbor));
      after[before[tip]] = after[tip];
      before[after[tip]] = before[tip];
      for (const size_t neighbor : {before[tip], after[tip]}) ears.insert(ear(neighbor));
    }
  }

  /// A shell faces outwards unless it lies within the bounds of a larger one, where it may be a cavity. Such a shell
  /// turns with the largest one around it. Returns whether anything is enclosed.
  bool orient_shells() {
    std::map<std::uint32_t, Shell> shells;
    // A box that is all but endless along some axes has a volume too.
    constexpr double kLargestUnit = 1000;
    const auto unit = glm::max(mesh_->bounds.size(), std::min(size_, kLargestUnit));
    for (size_t i = 0; i < mesh_->corners.size(); i += 3) {
      const auto corner = [&](size_t k) { return (at(i + k) - mesh_->bounds.center()) / unit; };
      const double volume = glm::dot(corner(0), glm::cross(corner(1), corner(2)));
      auto& shell = shells[topology_.shell_of[i / 3]];
      shell.volume += volume;
      shell.moment += volume * (corner(0) + corner(1) + corner(2));
      for (size_t k = 0; k < 3; ++k) shell.bounds.add(at(i + k));
    }
    // Mirrored halves that share their vertices have no volume together, but a moment.
    constexpr double kNothing = 1e-14;
    std::erase_if(shells, [](const auto& entry) {
      return !(std::abs(entry.second.volume) + glm::length(entry.second.moment) > kNothing);
    });
    if (std::ranges::all_of(shells, [](const auto& entry) { return entry.second.volume > 0; })) return !shells.empty();

    std::multimap<double, std::uint32_t> largest_first;
    for (const auto& [first, shell] : shells) largest_first.emplace(-std::abs(shell.volume), first);
    std::vector<const Shell*> outermost;
    std::set<std::uint32_t> turned;
    for (const auto& [key, first] : largest_first) {
      const auto& shell = shells.at(first);
      const auto around = std::ranges::find_if(outermost, [&](const Shell* other) {
        return other->bounds.contains(shell.bounds.low) && other->bounds.contains(shell.bounds.high);
      });
      const bool is_outermost = around == outermost.end();
      if ((is_outermost ? shell : **around).volume < -kNothing) turned.insert(first);
      if (is_outermost && turned.contains(first)) note("a shell that is inside out", size_t{3} * first);
      if (is_outermost) outermost.push_back(&shell);
    }
    for (size_t triangle = 0; triangle < topology_.shell_of.size(); ++triangle) {
      if (turned.contains(topology_.shell_of[triangle])) edit().flip(triangle);
    }
    return true;
  }

  MeshPtr mesh_;
  std::shared_ptr<Mesh> copy_;
  bool is_changed_ = false;
  MeshTopology topology_;
  double size_;
  double tolerance_ = 0;
  double area_ = 0, filled_area_ = 0;
  std::map<std::string_view, Finding> findings_;
};

}  // namespace

SolidMesh as_solid(const MeshPtr& mesh) {
  if (mesh->is_regular) return {mesh};
  auto solid = mesh->repaired.get([&] {
    const MeshTopology topology(*mesh);
    auto result = Repair(mesh, topology, kNarrowCrack).result;
    if (!result.mesh && !result.was_closed) result = Repair(mesh, topology, kWideCrack).result;
    // A mesh must not keep itself alive.
    if (result.mesh == mesh) result.mesh = MeshPtr(MeshPtr(), mesh.get());
    return result;
  });
  if (solid.mesh == mesh) solid.mesh = mesh;
  return solid;
}

}  // namespace kerf
