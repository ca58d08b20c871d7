// The lines are the edges of a graph, whose nodes are the places where they end. Walks use up the edges: first from
// loose ends, and then from any line that is left. Where more than two lines meet, a walk takes the first in the file.
// That order decides how open outlines are closed, and it gives OpenSCAD's results.
#include "io/drawing/chaining.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <utility>

namespace kerf::drawings {
namespace {

class LineGraph {
 public:
  LineGraph(std::vector<Polyline> lines, double spacing) : lines_(std::move(lines)), is_used_(lines_.size()) {
    cells_.reserve(lines_.size());
    for (const auto& line : lines_) {
      for (const auto& end : {line.front(), line.back()}) {
        const size_t node = node_at(glm::round(end / spacing));
        nodes_[node].ends.push_back(node_of_end_.size());
        ++nodes_[node].degree;
        node_of_end_.push_back(node);
      }
    }
  }

  std::vector<Polyline> walk_all() {
    std::vector<Polyline> chains;
    for (size_t node = 0; node < nodes_.size(); ++node) note_if_loose(node);
    while (!loose_ends_.empty()) {
      const size_t end = loose_ends_.top();
      loose_ends_.pop();
      if (!is_used_[end / 2]) chains.push_back(walk(node_of_end_[end]));
    }
    for (size_t line = 0; line < lines_.size(); ++line) {
      if (!is_used_[line]) chains.push_back(walk(node_of_end_[2 * line]));
    }
    return chains;
  }

 private:
  /// Line i has the ends 2i and 2i + 1.
  struct Junction {
    std::vector<size_t> ends;
    size_t first_unused = 0, degree = 0;
  };
  struct CellHash {
    size_t operator()(const glm::i64vec2& cell) const {
      return static_cast<size_t>(cell.x) * 0x9E3779B97F4A7C15 + static_cast<size_t>(cell.y);
    }
  };

  size_t node_at(const glm::i64vec2& cell) {
    for (const int x : {0, -1, 1}) {
      for (const int y : {0, -1, 1}) {
        if (const auto found = cells_.find(cell + glm::i64vec2(x, y)); found != cells_.end()) return found->second;
      }
    }
    nodes_.emplace_back();
    return cells_[cell] = nodes_.size() - 1;
  }

  size_t first_unused_end(size_t node) {
    auto& junction = nodes_[node];
    while (is_used_[junction.ends[junction.first_unused] / 2]) ++junction.first_unused;
    return junction.ends[junction.first_unused];
  }

  void note_if_loose(size_t node) {
    if (nodes_[node].degree == 1) loose_ends_.push(first_unused_end(node));
  }

  Polyline walk(size_t start) {
    Polyline chain;
    size_t node = start;
    while (nodes_[node].degree > 0) {
      const size_t end = first_unused_end(node);
      auto& line = lines_[end / 2];
      if (end % 2 == 1) std::ranges::reverse(line);
      chain.insert(chain.end(), line.begin() + (chain.empty() ? 0 : 1), line.end());
      is_used_[end / 2] = true;
      const size_t left = std::exchange(node, node_of_end_[end ^ 1]);
      --nodes_[left].degree;
      --nodes_[node].degree;
      note_if_loose(left);
    }
    if (node == start) chain.back() = chain.front();
    return chain;
  }

  std::vector<Polyline> lines_;
  std::vector<bool> is_used_;
  std::vector<Junction> nodes_;
  std::vector<size_t> node_of_end_;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> loose_ends_;
  std::unordered_map<glm::i64vec2, size_t, CellHash> cells_;
};

}  // namespace

std::vector<Polyline> chain_lines(std::vector<Polyline> lines, double spacing) {
  return LineGraph(std::move(lines), spacing).walk_all();
}

}  // namespace kerf::drawings
