#include "analysis/scene_objects.hpp"

#include <unordered_map>

#include "analysis/picking.hpp"

namespace kerf {
namespace {

using ObjectsByShape = std::unordered_map<const Node::Shape*, SceneObject>;

void add_objects(const Node& node, SourceCall label, ObjectsByShape& objects) {
  const Node* named = &node;
  while (named->name.empty() && named->children.size() == 1) named = named->children.front().get();
  if (!named->name.empty()) label.name = named->name;
  if (node.source.file) label.span = node.source;
  if (label.name.empty() && !node.is(CsgOp::group)) label.name = kind_of(node);
  if (!objects.try_emplace(&node.shape, SceneObject{&node, label}).second || !node.is(CsgOp::group)) return;
  for (const auto& child : node.children) add_objects(*child, label, objects);
}

}  // namespace

std::vector<SceneObject> list_objects(const Scene& scene, const CompiledScene& compiled) {
  ObjectsByShape by_shape;
  add_objects(scene.root, {}, by_shape);
  for (const auto& split : compiled.split_objects) add_objects(*split, {}, by_shape);
  std::vector<SceneObject> objects;
  objects.reserve(compiled.extents.size());
  for (const auto& extent : compiled.extents) objects.push_back(by_shape.at(extent.shape));
  return objects;
}

}  // namespace kerf
