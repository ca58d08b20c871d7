#pragma once

#include <map>

#include "bvh/wide_bvh.hpp"
#include "compile/compiled_scene.hpp"

namespace kerf {

/// A scene's BVHs as wide nodes, but for a top-level BVH that is refitted. An update collapses only those that have
/// changed.
class WideBvhs {
 public:
  void update(const CompiledScene& compiled);

  [[nodiscard]] const SegmentedArray<gpu::WideNode>& nodes() const { return nodes_; }
  /// What takes the place of the root of an instance or of the scene. It is the same if that tree stays binary.
  [[nodiscard]] gpu::NodeRef root_for(gpu::NodeRef binary) const;

 private:
  /// All that the forest of one segment of binary nodes depends on.
  struct Key {
    SegmentedArray<gpu::BvhNode>::Items binary;
    size_t first_binary, first_wide;
    std::vector<gpu::NodeRef> roots;
    auto operator<=>(const Key&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
  };

  std::map<Key, std::shared_ptr<const WideForest>> forests_;
  SegmentedArray<gpu::WideNode> nodes_;
  std::map<gpu::NodeRef, gpu::NodeRef> roots_;
};

}  // namespace kerf
