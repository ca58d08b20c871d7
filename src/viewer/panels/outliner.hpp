#pragma once

#include "session/tree_rows.hpp"
#include "session/workspace.hpp"
#include "viewer/layout.hpp"

namespace kerf::viewer {

/// At the left: the CSG tree. Only the visible rows are drawn.
class Outliner {
 public:
  void draw(Workspace& workspace, Rect area);

 private:
  void refresh(const Workspace& workspace);
  void draw_row(const Row& row, Workspace& workspace, int least_depth);

  NodePtr tree_;
  std::filesystem::path origin_;
  std::set<NodeId> open_;
  std::vector<Row> rows_;
  bool is_stale_ = true;
  std::optional<NodeId> revealed_;
  std::optional<size_t> scroll_to_;
};

}  // namespace kerf::viewer
