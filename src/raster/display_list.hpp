// An OpenSCAD model as the triangles that OpenSCAD would draw of it.
#pragma once

#include "scene/scene.hpp"

namespace kerf::raster {

enum class Drawing {
  preview,
  thrown_together,  ///< The operands, with no booleans.
  render,
};

// What a triangle may have in place of one of the scene's materials.
constexpr MaterialId kCutFace = 1U << 30, kHighlight = kCutFace + 1, kGhost = kCutFace + 2;

struct DisplayList {
  struct Part {
    Triangles corners;
    std::vector<MaterialId> materials;  ///< One a triangle. `kDefaultMaterial` is that of its instance.
  };
  struct Instance {
    std::shared_ptr<const Part> part;
    glm::dmat4 transform;
    MaterialId material;
  };

  std::vector<Instance> instances;
  /// What `--viewall` frames. For a preview it is around the box of each operand that is no cutter.
  Bounds bounds;
  bool is_flat = false;  ///< It is a 2D model: a thin sheet that lies on z = 0.
};

/// Unions are left to the depth buffer. Each distinct boolean below them is meshed once, as `export` would mesh it.
DisplayList make_display_list(const NodePtr& model, Drawing drawing);

}  // namespace kerf::raster
