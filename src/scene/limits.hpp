#pragma once

#include <cstddef>

namespace kerf::limits {

/// Of nodes within nodes, through included files too. Walking a tree recurses, so this protects the stack.
constexpr int kDepth = 4000;
/// With each included file counted as often as it is placed.
constexpr size_t kNodes = 10'000'000;
/// Of a faceted circle. Beyond that a float cannot tell its facets apart.
constexpr int kSides = 1'000'000;
/// Of the user's. kerf adds a few of its own, such as the default, the ground's and a section's.
constexpr size_t kMaterials = 32'767;
/// Of a polygon with itself.
constexpr size_t kCrossings = 250'000;
/// Of parts that are near each other, in a check.
constexpr size_t kCheckedPairs = 100'000;
/// Of one kind, about one model.
constexpr size_t kWarnings = 20;
// Of an OpenSCAD model.
constexpr int kScadExpressionDepth = 10'000;
constexpr size_t kScadArguments = 10'000;
constexpr size_t kScadIncludes = 100'000;
constexpr size_t kScadWarnings = 200;
constexpr size_t kScadEchoes = 10'000;
/// Of one hull, extrusion, sum or height map, with each corner of each triangle counted.
constexpr double kModelingPoints = 6e7;
constexpr size_t kScadValueBytes = size_t{2} << 30;

constexpr size_t kSceneFileBytes = size_t{1} << 30;
/// Of a mesh file: what is unpacked from it, the meshes that it places, their triangles, and its warnings.
constexpr size_t kArchiveBytes = size_t{2} << 30;
constexpr size_t kPlacedMeshes = 2'000'000;
constexpr size_t kTriangles = size_t{1} << 27;
constexpr size_t kMeshWarnings = 100;
/// Of a file's objects, elements or blocks within each other.
constexpr int kReferenceDepth = 256;
/// Of an SVG or DXF file: its points, each counted as often as it is placed. An element counts as a few.
constexpr size_t kDrawingPoints = 5'000'000;
/// Of all the operands of a solid that is made into one mesh.
constexpr size_t kMeshedTriangles = 20'000'000;
constexpr size_t kImageTexels = size_t{1} << 28;
/// Of any number, and the reciprocal of the smallest length or scale. Beyond that their products leave a float's range.
constexpr double kMagnitude = 1e9;
/// Of a number in an OpenSCAD model whose booleans cut the result down to `kMagnitude`.
constexpr double kOperandMagnitude = 1e15;
/// Of a model that is exported and not drawn. The squares of its coordinates are still floats.
constexpr double kExportedMagnitude = 1e18;

}  // namespace kerf::limits
