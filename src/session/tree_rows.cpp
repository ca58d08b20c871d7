#include "session/tree_rows.hpp"

#include <fmt/core.h>

#include "util/overloaded.hpp"

namespace kerf {
namespace {

void add_children(const Row& parent, bool in_file, const std::set<NodePath>& open, std::vector<Row>& rows) {
  for (std::uint32_t i = 0; i < parent.node->children.size(); ++i) {
    Row row{parent.path, parent.node->children[i].get(), parent.depth + 1};
    row.path.push_back(i);
    const auto file = row.node->source.file;
    for (; in_file && row.node->children.size() == 1; row.path.push_back(0)) {
      if (!row.node->statement.empty() && !row.node->name.empty() && row.node->source.file == file)
        row.modules += row.node->name + " > ";
      row.node = row.node->children.front().get();
    }
    rows.push_back(row);
    if (!row.node->children.empty() && open.contains(row.path))
      add_children(row, in_file || row.node->is(CsgOp::group), open, rows);
  }
}

std::string label_of(const Cone& cone) {
  const double height = cone.top - cone.bottom;
  return cone.radius == cone.top_radius
             ? fmt::format("cylinder r {:g}, h {:g}", cone.radius, height)
             : fmt::format("cone r {:g} to {:g}, h {:g}", cone.radius, cone.top_radius, height);
}

}  // namespace

std::vector<Row> rows_of(const Node& tree, const std::set<NodePath>& open) {
  std::vector<Row> rows;
  add_children({{}, &tree, -1}, false, open, rows);
  return rows;
}

std::string label_of(const Node& node) {
  if (!node.name.empty()) return node.name;
  const bool is_mesh = std::holds_alternative<MeshPtr>(node.shape);
  if (!node.statement.empty() && (is_mesh || (node.is(CsgOp::unite) && node.statement != "union")))
    return is_mesh ? std::string(node.statement) : fmt::format("{} of {}", node.statement, node.children.size());
  return std::visit(
      Overloaded{
          [&](CsgOp combine) { return fmt::format("{} of {}", name_of(combine), node.children.size()); },
          [](const Box& box) {
            const auto size = box.high - box.low;
            return fmt::format("box {:g} x {:g} x {:g}", size.x, size.y, size.z);
          },
          [](const Sphere& sphere) { return fmt::format("sphere r {:g}", sphere.radius); },
          [](const Cone& cone) { return label_of(cone); },
          [](const Torus& torus) { return fmt::format("torus r {:g}, tube {:g}", torus.radius, torus.tube_radius); },
          [](Plane) { return std::string("plane"); },
          [](const MeshPtr& mesh) {
            return mesh->outlines.empty() ? fmt::format("mesh of {} triangles", mesh->triangle_count()) : "polygon";
          }},
      node.shape);
}

std::string label_of(const Row& row) {
  const bool is_named = !row.node->name.empty();
  return row.modules.empty() || is_named ? row.modules + label_of(*row.node)
                                         : row.modules.substr(0, row.modules.size() - 3);
}

}  // namespace kerf
