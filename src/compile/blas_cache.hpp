#pragma once

#include "compile/blas.hpp"

namespace kerf {

struct CompiledScene;

/// The BLASes of one version of a scene. Each is built once, however often it is placed, and is taken over by the next
/// version unless its geometry has changed.
class BlasCache {
 public:
  /// `link` may replace the pointer with one to a relocated copy.
  using Slot = std::shared_ptr<Blas>;

  /// `previous` may be null, and is read only until `link`.
  explicit BlasCache(const BlasCache* previous = nullptr);

  const Slot& blas_of(const MeshPtr& mesh, bool may_split, const std::stop_token& stop);
  /// Throws if a mesh in the solid has no inside.
  const Slot& blas_of(const Node& solid, Inherited inherited, const std::stop_token& stop);

  // Each reads the whole mesh, the first time that it is asked.
  bool is_thin(const MeshPtr& mesh);
  bool is_inside_out(const MeshPtr& mesh);

  /// Appends all that were asked for to the scene's arrays. The largest go first, so that a change to a small one moves
  /// none of them.
  void link(CompiledScene& compiled);

 private:
  struct MeshEntry {
    struct Tree {
      Slot blas;
      bool is_used = false;
    };
    Tree usual, unsplit;  ///< The second is built only if it is needed and the first will not do.
    std::optional<bool> is_thin, is_inside_out;
  };
  /// A hash of the tree in which materials are numbered by first use, and the materials in that order.
  using SolidKey = std::pair<std::uint64_t, std::vector<MaterialId>>;

  /// A surface that refers to another BLAS.
  struct Operand {
    Slot* solid;
    std::uint32_t surface;
    const Slot* mesh;
  };

  [[nodiscard]] Slot reuse(const SolidKey& key) const;

  const BlasCache* previous_;
  /// A mesh that is hidden keeps its entry for as long as it exists.
  std::map<std::weak_ptr<const Mesh>, MeshEntry, std::owner_less<>> meshes_;
  std::map<SolidKey, Slot> solids_;
  std::vector<Slot*> used_;
  std::vector<Operand> operands_;
};

}  // namespace kerf
