// The geometry of the elements that are no shape of kerf's own. geometry_2d.cpp and geometry_3d.cpp have the
// operations.
#pragma once

#include "modeling/convex.hpp"
#include "modeling/region.hpp"
#include "scad_geometry/cache.hpp"
#include "scad_geometry/meshing.hpp"
#include "util/fail.hpp"
#include "util/hash.hpp"

namespace kerf::scad {

/// Works on prepared elements. Thread-safe.
class Geometry {
 public:
  Geometry(GeometryCache& cache, const Evaluation& evaluation, const LoadOptions& options)
      : cache_(cache), options_(options), openscad_(evaluation, options) {}

  /// Whether the element becomes a mesh, or a union of them. That of a 2D element is a sheet.
  [[nodiscard]] bool is_meshed(const Element& element) const;
  /// Equal for the elements that can share one result.
  [[nodiscard]] static std::uint64_t key_of(const Element& element);
  NodePtr mesh_of(const Element& element);

  /// The transform that an element applies to its children. For a `resize`, that takes their bounds.
  glm::dmat4 matrix_of(const Element& element);

  /// Rewrites what some versions of OpenSCAD lack: `fill`, a slanted extrusion, an OBJ or PLY file, a color of none.
  void make_portable(Element& element);

  enum class Result { mesh, revolution, region, surface, corners, pieces, scaling };
  /// A result that gave a warning is not kept, so that the warning comes again. An error gets the element's place.
  template <class Make>
  auto cached(Result kind, const Element& element, int variant, const Make& make) -> decltype(make());

  void warn(std::string text);
  std::vector<std::string> take_warnings();

 private:
  using Grid = modeling::Grid;
  using Region = modeling::Region;
  using Points = modeling::Points;
  using Pieces = modeling::Pieces;
  /// An error that already has its place.
  struct PlacedError : Error {
    using Error::Error;
  };

  NodePtr make_mesh(const Element& element);
  glm::dmat4 resize_matrix(const Element& element, const op::Resize& resize);
  void replace_if_unportable(Element& element);
  Meshed ask_openscad(const Element& element);
  /// It is not inlined, to keep the matrix out of the frames of recursive calls.
  template <class Shape>
  [[gnu::noinline]] Shape placed(Shape shape, const Element& element) {
    return element.as<op::Plain>() != nullptr ? std::move(shape)
                                              : modeling::transformed(std::move(shape), matrix_of(element));
  }

  Region region_of(const Element& element, Grid grid);
  std::vector<Region> regions_of_children(const Element& element, Grid grid);
  /// Its children's, combined.
  Region profile_of(const Element& element, Grid grid = Grid::fine);
  Region make_region(const Element& element, Grid grid);
  Region projection_of(const Element& element, bool cuts, Grid grid);
  /// The slice of a 3D element at `z` or, with none, its silhouette.
  Region flattened(const Element& element, const glm::dmat4& outer, std::optional<double> z, Grid grid);

  /// That of a boolean, a `minkowski` or a `roof` comes from OpenSCAD.
  Triangles surface_of(const Element& element);
  Triangles make_surface(const Element& element);
  /// Points that have the same convex hull as the element.
  Points corners_of(const Element& element);
  Points make_corners(const Element& element);
  /// None if it cannot be split into few convex pieces.
  std::optional<Pieces> pieces_of(const Element& element);
  std::optional<Pieces> combine_pieces(const Element& element);
  std::optional<Pieces> make_pieces(const Element& element);
  /// Closed surfaces whose union is the element, which is neither a union nor a transform.
  std::vector<Triangles> shells_of(const Element& element);

  GeometryCache& cache_;
  const LoadOptions& options_;
  OpenscadMesher openscad_;
  std::mutex mutex_;
  std::vector<std::string> warnings_;
  std::atomic<size_t> warning_count_ = 0;
};

/// Whether the element only combines and transforms its children, with `Geometry::matrix_of`.
inline bool is_structural(const Element& element) {
  return element.is_boolean() || element.as<op::Resize>() != nullptr;
}

template <class Make>
auto Geometry::cached(Result kind, const Element& element, int variant, const Make& make) -> decltype(make()) {
  using T = decltype(make());
  throw_if_stopped(options_.stop);
  const auto key = hash_values(key_of(element), kind, variant, options_.runs_openscad);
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
