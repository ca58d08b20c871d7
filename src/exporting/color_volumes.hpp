#pragma once

#include <map>

#include "scene/scene.hpp"

namespace kerf {

/// 0xRRGGBB, in sRGB.
using ColorCode = std::uint32_t;

struct ColoredSolid {
  NodePtr tree;
  std::string name;  ///< Of the first named node that has the color, or empty.
};

/// The solid of each color; together they are the whole. As in the picture, where solids overlap the later one holds,
/// and a cutter changes no color within. `fallback` is the material of what has none.
std::map<ColorCode, ColoredSolid> split_by_color(const NodePtr& tree, const Scene& scene, const Material& fallback);

}  // namespace kerf
