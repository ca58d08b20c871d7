#include "io/json/objects.hpp"

#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>
#include <map>

#include "io/json/settings.hpp"
#include "kerf/error.hpp"
#include "scene/tree.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/spelling.hpp"

namespace kerf {
namespace {

constexpr int kFormatVersion = 1;

constexpr size_t kLongestChainText = 400;
constexpr Range kLengthOrZero{0, limits::kMagnitude};

struct NodeType {
  std::vector<std::string> keys;
  Node::Shape (*read)(const JsonValue&);
};

Node::Shape read_box(const JsonValue& value) {
  const auto half = value["size"].vector_or_number(kLength) / 2.0;
  return Box{-half, half};
}

Cone centered_cone(double radius, double top_radius, const JsonValue& value) {
  const double half = value["height"].number(kLength) / 2;
  return {radius, top_radius, -half, half};
}

Node::Shape read_cone(const JsonValue& value) {
  const double radius = value["radius"].number(kLengthOrZero);
  const auto top = radius == 0 ? value["top_radius"] : value.find("top_radius");
  return centered_cone(radius, top ? top->number(radius == 0 ? kLength : kLengthOrZero) : 0, value);
}

Node::Shape read_cylinder(const JsonValue& value) {
  const double radius = value["radius"].number(kLength);
  return centered_cone(radius, radius, value);
}

Node::Shape read_torus(const JsonValue& value) {
  return Torus{value["radius"].number(kLength), value["tube_radius"].number(kLength)};
}

template <CsgOp kCombine>
Node::Shape combining(const JsonValue& /*value*/) {
  return kCombine;
}

const NodeType& type_of(const JsonValue& node) {
  static const auto table = [] {
    std::pair<std::vector<std::string>, std::vector<NodeType>> entries;
    const auto add = [&](const char* name, std::vector<std::string> keys, decltype(NodeType::read) read) {
      keys.insert(keys.end(), {"type", "name", "material", "scale", "rotate", "translate", "matrix", "spin"});
      entries.first.emplace_back(name);
      entries.second.push_back({std::move(keys), read});
    };
    add("box", {"size"}, read_box);
    add("sphere", {"radius"}, [](const JsonValue& v) -> Node::Shape { return Sphere{v["radius"].number(kLength)}; });
    add("cylinder", {"radius", "height"}, read_cylinder);
    add("cone", {"radius", "top_radius", "height"}, read_cone);
    add("torus", {"radius", "tube_radius"}, read_torus);
    add("plane", {}, [](const JsonValue&) -> Node::Shape { return Plane{}; });
    add("file", {"path", "define", "smooth", "repaint"}, combining<CsgOp::group>);
    add("union", {"children"}, combining<CsgOp::unite>);
    add("intersection", {"children"}, combining<CsgOp::intersect>);
    add("difference", {"children"}, combining<CsgOp::subtract>);
    return entries;
  }();
  return table.second[node["type"].choice("type", table.first)];
}

glm::dmat4 read_matrix(const JsonValue& value) {
  glm::dmat4 matrix(1);
  const auto rows = value.items(4);
  for (int row = 0; row < 4; ++row) {
    const auto entries = rows[row].items(4);
    for (int column = 0; column < 4; ++column) matrix[column][row] = entries[column].number();
  }
  if (glm::transpose(matrix)[3] != glm::dvec4(0, 0, 0, 1)) rows[3].fail("the last row must be [0, 0, 0, 1]");
  if (is_singular(matrix)) value.fail("the matrix flattens space, and has no inverse");
  return matrix;
}

glm::dmat4 read_transform(const JsonValue& node) {
  const auto scale = node.find("scale");
  const auto rotate = node.find("rotate");
  const auto translate = node.find("translate");
  if (const auto matrix = node.find("matrix")) {
    if (scale || rotate || translate) matrix->fail(R"(give either "matrix" or "scale", "rotate" and "translate")");
    return read_matrix(*matrix);
  }
  glm::dmat4 transform(1);
  if (translate) transform = glm::translate(transform, translate->vector());
  if (rotate) {
    const auto angles = glm::radians(rotate->vector());
    for (int axis = 2; axis >= 0; --axis) transform = glm::rotate(transform, angles[axis], glm::dmat3(1)[axis]);
  }
  if (scale) {
    const auto factors = scale->vector_or_number();
    if (max_component(-glm::abs(factors)) > -kLength.low) scale->fail("a scale must not be zero");
    transform = glm::scale(transform, factors);
  }
  return transform;
}

Spin read_spin(const JsonValue& value) {
  value.allow_only({"axis", "degrees_per_second"});
  Spin spin{.degrees_per_second = value["degrees_per_second"].number()};
  if (const auto axis = value.find("axis")) spin.axis = axis->direction();
  return spin;
}

bool is_set(const JsonValue& object, const std::string& key) {
  const auto value = object.find(key);
  return value && value->boolean();
}

ModelOptions read_model_options(const JsonValue& node, const std::filesystem::path& path) {
  ModelOptions options{.smooth = is_set(node, "smooth")};
  const auto list = node.find("define");
  if (!list) return options;
  if (extension_of(path) != ".scad") list->fail("only a .scad file has variables");
  for (const auto& item : list->items()) {
    if (item.string().find('=') == std::string::npos) item.fail(R"(expected "NAME=VALUE")");
    options.definitions.push_back(item.string());
  }
  return options;
}

class ObjectReader {
 public:
  ObjectReader(const JsonFile& file, Loader& loader) : file_(file), loader_(loader) {
    const auto materials = file.root().find("materials");
    if (!materials) return;
    for (const auto& [name, value] : materials->members()) {
      const auto material = read_material(value);
      material_names_.push_back(name);
      materials_[name] = loader.scene().add_material(material);
      if (value.find("medium") && !material.transmits()) {
        loader.warn(file.path(),
                    fmt::format(R"(material "{}": no light reaches its medium; give it "transmission")", name));
      }
    }
  }

  std::vector<NodePtr> read_all(const JsonValue& list, TreePosition position) {
    std::vector<NodePtr> nodes;
    for (const auto& item : list.items()) nodes.push_back(read(item, position));
    return nodes;
  }

 private:
  NodePtr read(const JsonValue& value, TreePosition position) {
    if (++position.depth > limits::kDepth) value.fail(fmt::format("nested more than {} deep", limits::kDepth));
    const auto node = read_own(value);
    if (node->is(CsgOp::group)) {
      node->children = {read_included(value, position)};
      if (node->name.empty()) node->name = value["path"].path().filename();
    } else if (std::holds_alternative<CsgOp>(node->shape)) {
      position.in_boolean = true;
      node->children = read_all(value["children"], position);
    }
    return node;
  }

  /// Kept out of `read`, whose stack frame is repeated for each level of nesting.
  [[nodiscard, gnu::noinline]] std::shared_ptr<Node> read_own(const JsonValue& value) const {
    throw_if_stopped(loader_.stop());
    const auto& type = type_of(value);
    value.allow_only(type.keys);
    auto node = std::make_shared<Node>(
        Node{.shape = type.read(value), .transform = read_transform(value), .source = value.span()});
    if (const auto spin = value.find("spin")) node->spin = read_spin(*spin);
    if (const auto name = value.find("name")) node->name = name->string();
    if (const auto material = value.find("material")) {
      const auto known = materials_.find(material->string());
      if (known == materials_.end()) material->fail(unknown_name("material", material->string(), material_names_));
      node->material = known->second;
    }
    return node;
  }

  [[gnu::noinline]] NodePtr read_included(const JsonValue& node, TreePosition position) {
    const auto path = node["path"].path();
    loader_.note_file(path);
    const auto options = read_model_options(node, path);
    const bool repaints = is_set(node, "repaint");
    try {
      const auto tree = loader_.load(path, position, options);
      return repaints ? without_materials(tree) : tree;
    } catch (const Error& error) {
      // The viewer puts a scene around a bare model. The user has not written it, so no place in it is named.
      if (extension_of(file_.path()) != ".json") throw;
      // Of a long chain of included scenes, only the ends are named.
      const bool is_long = std::string_view(error.what()).size() > kLongestChainText;
      if (is_long && position.depth > 1 && extension_of(path) == ".json") throw;
      node["path"].fail(error.what());
    }
  }

  const JsonFile& file_;
  Loader& loader_;
  std::vector<std::string> material_names_;
  std::map<std::string, MaterialId> materials_;
};

}  // namespace

NodePtr read_objects(const JsonFile& file, Loader& loader, TreePosition position) {
  const auto document = file.root();
  if (document.find("parameterSets"))
    fail("{}: this is no scene, but presets for OpenSCAD's Customizer; open the .scad file", file.path().string());
  if (!document.find("kerf")) document.fail(R"(not a kerf scene: it has no "kerf": 1)");
  if (const auto version = document["kerf"]; version.number() != kFormatVersion) {
    version.fail(fmt::format("format version {} is unknown; this kerf reads {}", version.number(), kFormatVersion));
  }
  document.allow_only(
      {"kerf", "camera", "environments", "environment", "materials", "lights", "ground", "objects", "$schema"});
  return make_node({.children = ObjectReader(file, loader).read_all(document["objects"], position)});
}

}  // namespace kerf
