// The lines are the edges of a graph, whose nodes are the places where they end. Walks use up the edges. Those from
// nodes of odd degree come first, since they cannot close. All degrees are even after them, so every later walk does.
#include "io/drawing/chaining.hpp"

#include <algorithm>
#include <unordered_map>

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
    const auto walk_from_each = [&](const auto& is_start) {
      for (const size_t node : node_of_end_) {
        if (is_start(nodes_[node].degree)) chains.push_back(walk(node));
      }
    };
    walk_from_each([](size_t degree) { return degree == 1; });
    walk_from_each([](size_t degree) { return degree % 2 == 1; });
    walk_from_each([](size_t degree) { return degree > 0; });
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

  Polyline walk(size_t start) {
    Polyline chain;
    size_t node = start;
    while (nodes_[node].degree > 0) {
      auto& junction = nodes_[node];
      while (is_used_[junction.ends[junction.first_unused] / 2]) ++junction.first_unused;
      const size_t end = junction.ends[junction.first_unused];
      auto& line = lines_[end / 2];
      if (end % 2 == 1) std::ranges::reverse(line);
      chain.insert(chain.end(), line.begin() + (chain.empty() ? 0 : 1), line.end());
      is_used_[end / 2] = true;
      node = node_of_end_[end ^ 1];
      --junction.degree;
      --nodes_[node].degree;
    }
    if (node == start) chain.back() = chain.front();
    return chain;
  }

  std::vector<Polyline> lines_;
  std::vector<bool> is_used_;
  std::vector<Junction> nodes_;
  std::vector<size_t> node_of_end_;
  std::unordered_map<glm::i64vec2, size_t, CellHash> cells_;
};

}  // namespace

std::vector<Polyline> chain_lines(std::vector<Polyline> lines, double spacing) {
  return LineGraph(std::move(lines), spacing).walk_all();
}

}  // namespace kerf::drawings
