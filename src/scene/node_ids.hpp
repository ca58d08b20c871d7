#pragma once

#include "scene/tree.hpp"

namespace kerf {

/// The id of every node of one version of a tree. A shared node has one for each place where it occurs.
///
/// Files carry no ids, so each version is matched against the one before, much as a tree diff does it (Falleri et al.
/// 2014): leaves by their names, shapes and transforms, and inner nodes by the leaves below them. A node whose match is
/// ambiguous gets a new id.
class NodeIds {
 public:
  static constexpr NodeId kRoot = 0;

  /// `previous` may be null.
  NodeIds(const Node& tree, const NodeIds* previous);

  /// The node must exist.
  [[nodiscard]] NodeId id_of(const NodePath& path) const;
  /// None if this version has no such node.
  [[nodiscard]] std::optional<NodePath> path_of(NodeId id) const;

 private:
  class Matcher;
  /// In breadth-first order, so that a node's children are consecutive.
  struct Entry {
    std::uint32_t parent = 0, first_child = 0, child_count = 0;
    NodeId id = kRoot;
    // Hashes. `names` and `world_transform` include its ancestors'; an only child with no `transform` has its parent's.
    std::uint64_t kind = 0, shape = 0, names = 0, transform = 0, world_transform = 0;
  };

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> leaves_;  ///< In the order of the file.
  std::vector<std::pair<NodeId, std::uint32_t>> entries_by_id_;
  NodeId next_id_ = kRoot + 1;
};

}  // namespace kerf
