// A scene's tree as one closed mesh.
#pragma once

#include "scene/cropping.hpp"
#include "solid/expression.hpp"
#include "solid/monitor.hpp"

namespace kerf::modeling {

/// 1/5,000 of the diagonal of the solid's bounds.
double default_sagitta(const Node& solid);

/// Tolerances follow the longest side. This scale makes the bounds of a needle as short as they are wide, and leaves
/// any others as they are.
glm::dvec3 shortening_of(const Bounds& bounds);

/// The solid at time 0, before its own transform. It must be bounded, and each mesh in it must have an inside. The
/// facets of a curved surface have their corners on it, and are within `sagitta` of it.
solid::IndexedMesh mesh_solid(const Node& solid, double sagitta, const solid::Monitor& monitor);

/// Zero is the label of what names no material.
inline solid::Label label_of(MaterialId material) { return static_cast<solid::Label>(material) + 1; }
inline MaterialId material_of(solid::Label label, MaterialId fallback) { return label == 0 ? fallback : label - 1; }

/// The same for a solid with flat faces alone. A paint has the material behind a face, and that of its cutter. The
/// root's own material does not count. There is none where solids of many materials are too crowded.
std::optional<solid::PaintedMesh> mesh_with_materials(const CroppedSolid& solid, const solid::Monitor& monitor);

}  // namespace kerf::modeling
