#include "loading/format.hpp"

#include <nlohmann/json.hpp>

#include "scene/scene.hpp"
#include "scene/skies.hpp"

namespace kerf {
namespace {

using Type = Field::Type;
using Schema = nlohmann::ordered_json;

Field required(Field field) {
  field.is_required = true;
  return field;
}

Field other(std::string key, const Schema& schema, std::string description = "") {
  return {.key = std::move(key), .type = Type::other, .description = std::move(description), .schema = schema.dump()};
}

Field nested(std::string key, Fields members) {
  return {.key = std::move(key), .type = Type::object, .members = std::move(members)};
}

Schema of_type(const char* type) { return {{"type", type}}; }

Schema list_of(const Schema& items, int count = 0) {
  Schema list{{"type", "array"}, {"items", items}};
  if (count > 0) list["minItems"] = list["maxItems"] = count;
  return list;
}

Schema reference(const std::string& name) { return {{"$ref", "#/$defs/" + name}}; }

Schema schema_of(const Fields& fields);

Schema schema_of(const Field& field) {
  const Schema number{{"type", "number"}, {"minimum", field.range.low}, {"maximum", field.range.high}};
  auto schema = field.type == Type::number ? number
                : field.type == Type::triple || field.type == Type::color
                    ? Schema{{"anyOf", {number, list_of(number, 3)}}}
                : field.is_numeric()         ? list_of(number, 3)
                : field.type == Type::object ? schema_of(field.members)
                                             : Schema::parse(field.schema);
  if (!field.description.empty()) schema["description"] = field.description;
  if (field.type == Type::number && field.fallback.x != 0) schema["default"] = field.fallback.x;
  return schema;
}

Schema schema_of(const Fields& fields) {
  Schema schema{{"type", "object"}, {"properties", Schema::object()}, {"additionalProperties", false}};
  for (const auto& field : fields) {
    schema["properties"][field.key] = schema_of(field);
    if (field.is_required) schema["required"].push_back(field.key);
  }
  return schema;
}

/// One case for each type, so that an editor reports only the faults of the type that is named.
Schema schema_of(const TypeTable& table) {
  auto schema = schema_of(table.common);
  schema.erase("additionalProperties");
  for (const auto& type : table.types) {
    schema["properties"]["type"]["enum"].push_back(type.name);
    auto own = schema_of(type.fields);
    for (const auto& field : table.common) own["properties"][field.key] = true;
    schema["allOf"].push_back({{"if", {{"properties", {{"type", {{"const", type.name}}}}}}}, {"then", own}});
  }
  return schema;
}

Node::Shape make_cone(double radius, double top_radius, const JsonObject& node) {
  if (radius == 0) top_radius = node.value["top_radius"].number(kLength);
  return Cone{radius, top_radius, -node.number("height") / 2, node.number("height") / 2};
}

template <CsgOp kOp>
Node::Shape make_operation(const JsonObject& /*node*/) {
  return kOp;
}

}  // namespace

const TypeTable& node_types() {
  using Shape = Node::Shape;
  const auto length = [](const char* key) { return required({key, Type::number, kLength}); };
  const auto children = [] {
    return required(other("children", list_of(reference("node")), "A difference is the first less the others"));
  };
  static const TypeTable kTable{
      {{"box",
        {required({"size", Type::triple, kLength})},
        [](const JsonObject& box) -> Shape {
          return Box{-box.numbers("size") / 2.0, box.numbers("size") / 2.0};
        }},
       {"sphere",
        {length("radius")},
        [](const JsonObject& sphere) -> Shape { return Sphere{sphere.number("radius")}; }},
       {"cylinder",
        {length("radius"), length("height")},
        [](const JsonObject& cylinder) {
          return make_cone(cylinder.number("radius"), cylinder.number("radius"), cylinder);
        }},
       {"cone",
        {required({"radius", Type::number, kNonNegative}),
         {"top_radius", Type::number, kNonNegative},
         length("height")},
        [](const JsonObject& cone) { return make_cone(cone.number("radius"), cone.number("top_radius"), cone); }},
       {"torus",
        {length("radius"), length("tube_radius")},
        [](const JsonObject& torus) -> Shape {
          return Torus{torus.number("radius"), torus.number("tube_radius")};
        }},
       {"plane", {}, [](const JsonObject& /*plane*/) -> Shape { return Plane{}; }},
       {"file",
        {required(other("path", of_type("string"), "A model, or another scene")),
         other("define", list_of({{"type", "string"}, {"pattern", "="}}), "NAME=VALUE, for a .scad file"),
         other("smooth", of_type("boolean"), "Makes OpenSCAD's round things true surfaces"),
         other("repaint", of_type("boolean"), "Leaves out the file's own materials")},
        make_operation<CsgOp::group>},
       {"union", {children()}, make_operation<CsgOp::unite>},
       {"intersection", {children()}, make_operation<CsgOp::intersect>},
       {"difference", {children()}, make_operation<CsgOp::subtract>}},
      {required(other("type", of_type("string"))),
       other("name", of_type("string")),
       other("material", of_type("string"), "Inherited by the nodes below"),
       {"translate", Type::vector},
       {"rotate", Type::vector, {}, "About X, then Y, then Z, after the scale"},
       {"scale", Type::triple, {}, "", glm::dvec3(1)},
       other("matrix", list_of(list_of(of_type("number"), 4), 4), "Four rows, in place of scale, rotate and translate"),
       nested("spin", {{"axis", Type::direction, {}, "", {0, 0, 1}}, required({"degrees_per_second"})})}};
  return kTable;
}

const TypeTable& light_types() {
  static const TypeTable kTable{
      {{"point",
        {required({"position", Type::vector}), required({"intensity", Type::triple, {0, 1e18}}),
         nested("spot", {required({"direction", Type::direction}),
                         {"inner_angle", Type::number, {0, 180}, "Where it starts to fade"},
                         {"outer_angle", Type::number, {0.5, 180}, "Where it ends", glm::dvec3(Spot().outer_angle)}})}},
       {"sun",
        {required({"direction", Type::direction, {}, "The way that its light travels"}),
         required({"irradiance", Type::triple, kNonNegative}),
         {"diameter", Type::number, {0, 90}, "Of its disc, in degrees. A preview's shadows stay hard"}}}},
      {required(other("type", of_type("string"))), other("name", of_type("string"))}};
  return kTable;
}

const Fields& material_fields() {
  static const auto kFields = [] {
    Fields fields;
    const auto add = [&](const Field& field, const auto& value, auto /*device*/) {
      fields.emplace_back(field).fallback = glm::dvec3(value);
    };
    const Material defaults;
    for_each_medium_field(defaults.medium, add);
    const auto medium = nested("medium", std::exchange(fields, {}));
    for_each_field(defaults, add);
    fields.push_back(medium);
    return fields;
  }();
  return kFields;
}

const Fields& environment_fields() {
  static const Fields kFields{
      {"color", Type::triple, kNonNegative},
      other("cubemap", {{"anyOf", {Schema{{"enum", sky_names()}}, list_of(of_type("string"), 6)}}},
            "A built-in one, or +X, -X, +Y, -Y, +Z, -Z"),
      other("image", of_type("string"), "An equirectangular .exr, .hdr, .png or .jpg")};
  return kFields;
}

const Fields& camera_fields() {
  static const Fields kFields{required({"eye", Type::vector}),
                              {"target", Type::vector},
                              {"up", Type::direction, {}, "", Camera().up},
                              {"fov", Type::number, {0.001, 179}, "Vertical", glm::dvec3(Camera().fov)},
                              other("projection", {{"enum", {"perspective", "orthographic"}}}),
                              {"height", Type::number, kLength, "How much it sees at the target, in place of fov"},
                              {"aperture", Type::number, kNonNegative, "The diameter of the lens"},
                              {"focus_distance", Type::number, kLength, "By default that of the target"}};
  return kFields;
}

const Fields& scene_fields() {
  const auto named = [](const char* what) {
    return Schema{{"type", "object"}, {"additionalProperties", reference(what)}};
  };
  static const Fields kFields{
      required(other("kerf", {{"const", 1}}, "The version of the format")),
      nested("camera", camera_fields()),
      other("environments", named("environment")),
      other("environment", of_type("string"), "The one that is shown first"),
      other("materials", named("material")),
      other("lights", list_of(reference("light"))),
      other("ground", of_type("boolean"), "Stands the objects on a ground, like a model that is opened by itself"),
      other("studio", of_type("boolean"), "Gives it the backdrop, the exposure and the tone curve of such a model"),
      required(other("objects", list_of(reference("node")))),
      other("$schema", of_type("string"))};
  return kFields;
}

std::pair<const ObjectType&, JsonObject> TypeTable::open(const JsonValue& value, std::string_view what) const {
  std::vector<std::string> names(types.size());
  std::ranges::transform(types, names.begin(), &ObjectType::name);
  const auto& type = types[value["type"].choice(what, names)];
  return {type, JsonObject(value, type.fields, &common)};
}

std::string scene_schema() {
  Schema schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"},
                {"title", "A kerf scene"},
                {"description", "Z is up, angles are degrees, colors are linear, and paths are relative to the scene."},
                {"allowComments", true}};
  schema.update(schema_of(scene_fields()));
  schema["$defs"] = {{"environment", schema_of(environment_fields())},
                     {"material", schema_of(material_fields())},
                     {"light", schema_of(light_types())},
                     {"node", schema_of(node_types())}};
  schema["$defs"]["environment"].update({{"minProperties", 1}, {"maxProperties", 1}});
  return pretty_json(schema);
}

}  // namespace kerf
