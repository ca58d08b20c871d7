// Finds the subtrees that are best meshed by themselves, before the booleans above them.
#pragma once

#include <unordered_map>

#include "scene/node.hpp"

namespace kerf::modeling {

/// What is known of a node before its own transform and material.
struct Subtree {
  std::uint64_t hash = 0;  ///< Of its geometry.
  size_t primitives = 0;
  Bounds bounds;  ///< Around all its operands.
  bool is_polyhedral = true;
  /// It is an extrusion from z = 0 to 1, so its booleans are those of outlines.
  bool is_sheet = true;
  bool is_rounded = false;  ///< Some of its numbers have six digits.
  bool has_materials = false;
};

class Subtrees {
 public:
  explicit Subtrees(const Node& root) { survey(root); }

  [[nodiscard]] const Subtree& of(const Node& node) const { return subtrees_.at(&node); }

  /// Whether it is a boolean of outlines, or one that the tree has several times.
  [[nodiscard]] bool is_worth_meshing(const Node& node) const;

 private:
  const Subtree& survey(const Node& node);

  std::unordered_map<const Node*, Subtree> subtrees_;
  std::unordered_map<std::uint64_t, int> counts_;  ///< Of the booleans with each hash.
};

}  // namespace kerf::modeling
