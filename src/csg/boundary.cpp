#include "csg/boundary.hpp"

#include <algorithm>
#include <map>

#include "csg/face_clipping.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

/// Of the point's projection, clamped to the triangle.
glm::vec3 barycentrics(const Polyhedron::Face& triangle, const glm::dvec3& point) {
  glm::dvec3 areas;
  for (int i = 0; i < 3; ++i) {
    areas[i] = glm::dot(triangle.normal,
                        glm::cross(triangle.storage[(i + 1) % 3] - point, triangle.storage[(i + 2) % 3] - point));
  }
  areas = glm::max(areas, 0.0);
  return areas / (areas.x + areas.y + areas.z);
}

/// Gives the mesh's last corner the attributes of a face.
void add_attributes(const Solid& solid, FaceId id, const glm::dvec3& point, Mesh& mesh) {
  const Polyhedron& source = solid.polyhedron(id.halfspace);
  const auto weights = barycentrics(source.faces[id.face], point);
  const auto interpolate = [&](auto array) {
    const auto& values = source.operand.mesh()->*array;
    if (values.empty()) return false;
    const auto* corners = &values[size_t{3} * id.face];
    (mesh.*array).resize(mesh.corners.size());
    (mesh.*array).back() = weights.x * corners[0] + weights.y * corners[1] + weights.z * corners[2];
    return true;
  };
  interpolate(&Mesh::uvs);
  interpolate(&Mesh::colors);
  if (interpolate(&Mesh::normals))
    mesh.normals.back() = glm::dvec3(mesh.normals.back()) * glm::inverse(glm::dmat3(source.operand.to_object));
}

void add_piece(const Solid& solid, const ClippedFace::Piece& piece, Boundary& boundary) {
  const auto& look = piece.appearance;
  const bool has_source = look.source != FaceId{};
  const bool has_own_look = has_source && solid.polyhedron(look.source.halfspace).operand.mesh()->has_own_look();
  for_each_triangle(0, piece.corners.size() - 1, [&](size_t a, size_t b, size_t c) {
    for (const size_t corner : {a, look.is_flipped ? c : b, look.is_flipped ? b : c}) {
      boundary.mesh.add_corner(piece.corners[corner]);
      if (has_source) add_attributes(solid, look.source, piece.corners[corner], boundary.mesh);
    }
    boundary.materials.push_back(
        {static_cast<gpu::ushort>(look.solid), static_cast<gpu::ushort>(look.surface), has_own_look ? 1U : 0U});
  });
}

/// Finds the faces that may be on the boundary, by a coarse subdivision of space. Where many operands overlap, that is
/// far cheaper than clipping each face until nothing is left of it.
class ExposedFaces {
 public:
  ExposedFaces(const Solid& solid, const Bounds& bounds, const std::stop_token& stop)
      : solid_(solid), stop_(stop), flags_(solid.halfspaces.size()) {
    for (const auto& operand : solid.polyhedra)
      flags_[operand.halfspace].resize(solid.polyhedron(operand.halfspace).faces.size());
    mark(solid.expression, bounds, kBoxesPerOperand * solid.polyhedra.size());
  }

  [[nodiscard]] bool contains(FaceId id) const { return flags_[id.halfspace][id.face]; }

 private:
  static constexpr size_t kBoxesPerOperand = 8;
  static constexpr size_t kFewTerms = 24;

  void mark(const Expression& outer, const Bounds& box, size_t budget) {
    throw_if_stopped(stop_);
    const auto expression = pruned_to(solid_, outer, box);
    if (expression.size() > kFewTerms && budget > 1) {
      const int axis = box.longest_axis();
      for (const auto& half : box.split(axis, box.center()[axis])) mark(expression, half, budget / 2);
      return;
    }
    for (const Term& term : expression) {
      if (term.op != Term::Op::inside || !solid_.halfspaces[term.index].polyhedron) continue;
      solid_.polyhedron(term.index)
          .tree.for_each([&](const Bounds& node) { return node.overlaps(box); },
                         [&](std::uint32_t face) { flags_[term.index][face] = true; });
    }
  }

  const Solid& solid_;
  const std::stop_token& stop_;
  std::vector<std::vector<bool>> flags_;
};

/// For each operand, for each of its faces. The expression is pruned on the way down a BVH of the operands, and on down
/// each operand's own.
std::vector<std::vector<ClippedFace>> clip_all_faces(const Solid& solid, const ClipConfig& config) {
  std::vector<FloatBox> boxes;
  for (const auto& operand : solid.polyhedra) {
    const auto& polyhedron = solid.polyhedron(operand.halfspace);
    boxes.push_back(float_box(polyhedron.bounds.grown(glm::dvec3(polyhedron.tolerance))));
  }
  const ExposedFaces exposed(solid, solid.polyhedral_bounds().grown(glm::dvec3(config.overlap)), config.stop);
  std::vector<std::vector<ClippedFace>> clipped(boxes.size());
  const auto prune = [&](const Expression& expression, const Bounds& box) { return pruned_to(solid, expression, box); };
  BoxTree(boxes, config.stop)
      .descend(solid.expression, prune, [&](const Expression& around_operand, std::uint32_t index) {
        const auto own = solid.polyhedra[index].halfspace;
        const auto prune_if_live = [&](const Expression& expression, const Bounds& box) {
          auto rest = pruned_by(solid, expression, box, [&](std::uint32_t other) {
            return other == own ? Containment::partial : classify(solid.halfspaces[other], box);
          });
          if (std::ranges::none_of(rest,
                                   [&](const Term& term) { return term.op == Term::Op::inside && term.index == own; }))
            rest.clear();
          return rest;
        };
        clipped[index].resize(solid.polyhedron(own).faces.size());
        solid.polyhedron(own).tree.descend(
            around_operand, prune_if_live, [&](const Expression& around_face, std::uint32_t face) {
              if (exposed.contains({own, face}))
                clipped[index][face] = clip_face(solid, around_face, {own, face}, config);
            });
      });
  return clipped;
}

}  // namespace

Boundary evaluate_boundary(const Solid& solid, const std::stop_token& stop) {
  const Bounds bounds = solid.polyhedral_bounds();
  if (bounds.empty()) return {};
  const double reach = max_component(bounds.reach());
  // The triangle test errs with the distance of the ray's origin, and a float with its own size.
  const ClipConfig config{reach, ROUNDING_ERROR * (max_component(bounds.size()) + reach / 4), solid.mesh_cell_size(),
                          stop};

  Boundary boundary;
  std::map<std::array<std::int64_t, 3>, Bounds> voxels;
  for (const auto& operand : clip_all_faces(solid, config)) {
    for (const auto& [pieces, undecided] : operand) {
      for (const auto& piece : pieces) add_piece(solid, piece, boundary);
      for (const auto& box : undecided) {
        const glm::i64vec3 voxel((box.center() - bounds.low) / config.cell_size);
        voxels[{voxel.x, voxel.y, voxel.z}].add(box);
      }
    }
  }
  boundary.mesh.for_each_corner_array([&](auto& values) { values.resize(boundary.mesh.corners.size()); });
  for (const auto& [voxel, box] : voxels) boundary.undecided.push_back(box);
  return boundary;
}

}  // namespace kerf
