// The tables of the scene format.
#pragma once

#include "io/json/value.hpp"
#include "scene/node.hpp"

namespace kerf {

/// A kind of node or light, as its "type" names it.
struct ObjectType {
  std::string name;
  Fields fields;                                     ///< Without those that all kinds have.
  Node::Shape (*make)(const JsonObject&) = nullptr;  ///< Of a node.
};

/// The kinds of node, or of light.
struct TypeTable {
  std::vector<ObjectType> types;
  Fields common;

  /// The type that `value` names, which is called `what` in messages, and `value` with all of that type's fields.
  [[nodiscard]] std::pair<const ObjectType&, JsonObject> open(const JsonValue& value, std::string_view what) const;
};

const TypeTable& node_types();
const TypeTable& light_types();
const Fields& material_fields();
const Fields& environment_fields();
const Fields& camera_fields();
const Fields& scene_fields();

/// The text of docs/scene.schema.json.
std::string scene_schema();

}  // namespace kerf
