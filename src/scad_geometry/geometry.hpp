// From an evaluated model to the nodes of a scene. conversion.cpp has the walk down the tree, and operations.cpp the
// elements that are no shape of kerf's own.
#pragma once

#include <atomic>
#include <map>

#include "modeling/region.hpp"
#include "scad/tree.hpp"
#include "scad_geometry/cache.hpp"
#include "scene/scene.hpp"
#include "util/fail.hpp"
#include "util/hash.hpp"

namespace kerf::scad {

/// Works on prepared elements.
class Geometry {
 public:
  Geometry(GeometryCache& cache, const Rules& rules, const LoadOptions& options)
      : cache_(cache), rules_(rules), options_(options) {}

  /// The materials of its colors are added to the scene.
  NodePtr convert(const Element& root, Scene& scene);

  std::vector<std::string> take_warnings();

 private:
  using Grid = modeling::Grid;
  using Region = modeling::Region;

  /// What a node is for.
  struct Use {
    bool is_shown = false;  ///< If not, it is an operand as modeling/operands.hpp has them, with no color or source.
    bool is_smooth = false;
    Grid grid = Grid::fine;
  };
  struct MeshJob {
    const Element* element;
    NodePtr result;
  };
  /// An error that already has its place.
  struct PlacedError : Error {
    using Error::Error;
  };
  enum class Result { operand, shown, scaling };

  /// Whether the element's node is made by an operation, and not of its children's nodes or of one shape.
  [[nodiscard]] static bool is_meshed(const Element& element, Use use);
  /// Equal for the elements that can share one result.
  [[nodiscard]] static std::uint64_t key_of(const Element& element);
  void collect_meshed(const Element& element);

  // For an operand, all below is thread-safe.
  /// Never null: what is empty still counts as an operand.
  NodePtr convert(const Element& element, Use use, bool is_colored = true);
  NodePtr convert_leaf(const Element& element, Use use);
  std::shared_ptr<Node> begin_operation(const Element& element, Use use, bool& is_colored);
  /// Their union, or what else the element makes of them before its own operation.
  NodePtr convert_children(const Element& element, Use use);
  std::optional<MaterialId> material_of(const glm::dvec4& given);

  NodePtr shown_mesh_of(const Element& element);
  NodePtr operand_of(const Element& element, Use use);
  Region make_region(const Element& element, Grid grid);
  NodePtr make_solid(const Element& element, bool is_smooth);
  NodePtr make_extrusion(const Element& element, const op::LinearExtrude& extrusion);
  NodePtr make_roof(const Element& element, const op::Roof& roof);
  /// What `read` gives for the element's file. It takes a list for its warnings, which then get the element's place.
  auto read_own_file(const Element& element, const auto& read);
  Region profile_of(const Element& element, Grid grid = Grid::fine);
  glm::dmat4 resize_matrix(const Element& element, const op::Resize& resize);

  /// A result that gave a warning is not kept, so that the warning comes again. An error gets the element's place.
  template <class Make>
  auto cached(Result kind, const Element& element, Use use, const Make& make) -> decltype(make());
  void warn(std::string text);

  GeometryCache& cache_;
  const Rules& rules_;
  const LoadOptions& options_;
  std::mutex mutex_;
  std::vector<std::string> warnings_;
  std::atomic<size_t> warning_count_ = 0;

  // Of the model that is being converted.
  Scene* scene_ = nullptr;
  std::unordered_map<std::uint64_t, MeshJob> meshed_;
  std::map<std::array<float, 4>, MaterialId> materials_;
  const NodePtr nothing_ = make_node({.shape = CsgOp::unite});
};

template <class Make>
auto Geometry::cached(Result kind, const Element& element, Use use, const Make& make) -> decltype(make()) {
  using T = decltype(make());
  throw_if_stopped(options_.stop);
  const auto key = hash_values(key_of(element), kind, use.is_smooth, use.grid);
  if (const auto known = cache_.find(key)) return *static_cast<const T*>(known.get());
  try {
    const size_t warnings = warning_count_;
    const auto result = std::make_shared<const T>(make());
    if (warning_count_ == warnings) cache_.store(key, result);
    return *result;
  } catch (const PlacedError&) {
    throw;
  } catch (const std::exception& error) {
    throw PlacedError(element.description() + ": " + error.what());
  }
}

}  // namespace kerf::scad
