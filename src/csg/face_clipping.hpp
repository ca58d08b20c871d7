#pragma once

#include <stop_token>

#include "csg/face_contacts.hpp"

namespace kerf {

/// How a part of a face shows on the boundary.
struct Appearance {
  bool is_flipped = false;
  MaterialId solid = 0, surface = 0;
  FaceId source;  ///< The triangle whose normals and textures it has, if any.
  bool operator==(const Appearance&) const = default;
};

struct ClippedFace {
  struct Piece {
    std::vector<glm::dvec3> corners;  ///< Convex.
    Appearance appearance;
  };
  std::vector<Piece> pieces;
  std::vector<Bounds> undecided;  ///< Around the parts that a surface which is no polyhedron may cross.
};

struct ClipConfig {
  double reach;      ///< The size of the solid's coordinates.
  double overlap;    ///< Pieces are grown by this much, so that no ray slips between them once they are floats.
  double cell_size;  ///< Of the undecided parts.
  std::stop_token stop;
};

/// The parts of a face that lie on the solid's boundary. `expression` must hold around the face.
ClippedFace clip_face(const Solid& solid, const Expression& expression, FaceId id, const ClipConfig& config);

}  // namespace kerf
