#pragma once

#include "exporting/export.hpp"
#include "io/mesh/writers.hpp"

namespace kerf {

inline constexpr std::array<std::string_view, 6> kSolidFormats{".stl", ".3mf", ".obj", ".off", ".ply", ".glb"};

/// A scene's solid, meshed once for all formats. It is the one that `check` measures.
class SolidExport {
 public:
  /// Throws `NothingToExport` if there is no solid.
  SolidExport(const Scene& scene, const ExportRequest& request);

  /// The bytes of a file in one of `kSolidFormats`.
  std::string write(const std::string& extension);
  [[nodiscard]] ExportReport report() const;
  [[nodiscard]] const solid::PrintableMesh& mesh() const { return printable_; }
  /// Before it is rounded to floats.
  [[nodiscard]] const solid::IndexedMesh& exact_mesh() const { return whole_; }

 private:
  NodePtr without_unbounded(const NodePtr& node);
  [[nodiscard]] solid::IndexedMesh mesh_of(const NodePtr& tree) const;
  const std::vector<meshes::ColorVolume>& volumes();

  const Scene& scene_;
  const ExportRequest& request_;
  NodePtr tree_;  ///< In millimeters, with Z up.
  double sagitta_ = 0;
  solid::IndexedMesh whole_;
  solid::PrintableMesh printable_;
  std::vector<meshes::ColorVolume> volumes_;
  bool has_2d_model_ = false;
};

}  // namespace kerf
