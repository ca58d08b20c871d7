// A node keeps its id through the edits that people make to a file.
#include "scene/node_ids.hpp"

#include <fmt/ranges.h>

#include <glm/gtc/matrix_transform.hpp>
#include <map>
#include <set>

#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

NodePtr csg_tree(const std::string& text) { return load_scene(write_scratch("part.csg", text))->root.children.front(); }

std::string moved(double x, const std::string& what) {
  return fmt::format("multmatrix([[1, 0, 0, {}], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]) {{ {} }}", x, what);
}

/// The first node that starts at that line.
std::optional<NodePath> path_at_line(const Node& node, std::uint32_t line) {
  if (node.source.line == line) return NodePath();
  for (std::uint32_t i = 0; i < node.children.size(); ++i) {
    if (auto path = path_at_line(*node.children[i], line)) {
      path->insert(path->begin(), i);
      return path;
    }
  }
  return std::nullopt;
}

/// The line, after an edit, of the node that was at `line`; zero if it is gone. Both texts start at line 2.
std::uint32_t line_after(const std::vector<std::string>& before, std::uint32_t line,
                         const std::vector<std::string>& after) {
  const auto old_tree = csg_tree(fmt::format("\n{}", fmt::join(before, "\n")));
  const auto new_tree = csg_tree(fmt::format("\n{}", fmt::join(after, "\n")));
  const NodeIds old_ids(*old_tree, nullptr);
  const auto path = NodeIds(*new_tree, &old_ids).path_of(old_ids.id_of(path_at_line(*old_tree, line).value()));
  return path ? node_at(*new_tree, *path)->source.line : 0;
}

const std::string kCube = "cube(size = [1, 1, 1]);";
const std::string kLongCube = "cube(size = [5, 1, 1]);";
const std::string kBall = "sphere(r = 1);";

TEST(NodeIds, SurviveLinesThatAreAddedRemovedOrSwapped) {
  EXPECT_EQ(line_after({kCube, kBall}, 3, {kLongCube, kCube, kBall}), 4);
  EXPECT_EQ(line_after({kCube, kBall}, 3, {kBall}), 2);
  EXPECT_EQ(line_after({kCube, kLongCube}, 2, {kLongCube, kCube}), 3);
  EXPECT_EQ(line_after({moved(1, kCube), moved(2, kCube)}, 2, {moved(0.5, kCube), moved(1, kCube), moved(2, kCube)}),
            3);
}

TEST(NodeIds, SurviveMovingResizingAndWrapping) {
  EXPECT_EQ(line_after({kCube, moved(1, kLongCube)}, 3, {kBall, kCube, moved(7, kLongCube)}), 4);
  EXPECT_EQ(line_after({kBall, kCube}, 3, {moved(3, kCube), kBall, "cube(size = [1, 2, 1]);"}), 2) << "It has moved";
  EXPECT_EQ(line_after({moved(3, kCube), kCube}, 3, {kBall, moved(3, kCube), kLongCube}), 4);
  EXPECT_EQ(line_after({kCube, kBall}, 3, {kCube, "color([1, 0, 0, 1]) {", moved(2, "\n" + kBall), "}"}), 5);
  EXPECT_EQ(line_after(
                {"difference() {", kCube, kBall, "}"}, 2,
                {"difference() {", moved(9, kLongCube), "}", "difference() {", kCube, moved(1, kLongCube), kBall, "}"}),
            5);
}

TEST(NodeIds, AreNotGivenToAnotherNode) {
  EXPECT_EQ(line_after({kCube, kLongCube}, 2, {kLongCube}), 0);
  EXPECT_EQ(line_after({kCube, kLongCube}, 2, {kBall, kLongCube}), 0);
  EXPECT_EQ(line_after({moved(1, kCube), moved(2, kCube)}, 2, {moved(3, kCube), moved(4, kCube), moved(5, kCube)}), 0)
      << "Any of the three";
}

TEST(NodeIds, FollowEachOfManyEqualPartsThroughRandomInsertionsAndRemovals) {
  Dice dice(5);
  std::vector<int> places;
  std::map<int, NodeId> known;
  std::set<NodeId> ever;
  std::optional<NodeIds> ids;
  for (int place = 0; place < 200; ++place) {
    if (place % 3 == 2) {
      places.erase(places.begin() + dice.below(static_cast<int>(places.size())));
    } else {
      places.insert(places.begin() + dice.below(static_cast<int>(places.size()) + 1), place);
    }
    Node tree;
    for (const int x : places)
      tree.children.push_back(make_node({.shape = Sphere{1}, .transform = glm::translate(glm::dmat4(1), {x, 0, 0})}));
    ids = NodeIds(tree, ids ? &*ids : nullptr);
    for (std::uint32_t i = 0; i < places.size(); ++i) {
      const auto [entry, is_new] = known.try_emplace(places[i], ids->id_of({i}));
      ASSERT_EQ(entry->second, ids->id_of({i}));
      ASSERT_EQ(ever.insert(entry->second).second, is_new);
    }
  }
}

TEST(SourceSpans, RunFromANodesFirstCharacterToItsLast) {
  const auto span = [](const Node& node) {
    return std::array{node.source.line, node.source.column, node.source.end_line, node.source.end_column};
  };
  const auto scene =
      load_scene(write_scratch("a.json", "{\"kerf\": 1, // Mine.\r\n\"objects\": [\r\n  {\"type\":\r\n \"plane\"}]}"));
  EXPECT_EQ(span(*node_at(scene->root, {0, 0})), (std::array{3U, 3U, 4U, 9U}));
  const auto tree = csg_tree("\n  union() {\n" + kBall + "\n}");
  EXPECT_EQ(span(*node_at(*tree, *path_at_line(*tree, 2))), (std::array{2U, 3U, 4U, 1U}));
  EXPECT_EQ(span(*node_at(*tree, *path_at_line(*tree, 3))), (std::array{3U, 1U, 3U, 14U}));
}

}  // namespace
}  // namespace kerf::test
