#include "loading/objects.hpp"

#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>
#include <map>

#include "kerf/error.hpp"
#include "loading/format.hpp"
#include "loading/settings.hpp"
#include "scene/tree.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/spelling.hpp"

namespace kerf {
namespace {

constexpr int kFormatVersion = 1;

constexpr size_t kLongestChainText = 400;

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

glm::dmat4 read_transform(const JsonObject& node) {
  if (const auto matrix = node.value.find("matrix")) {
    if (node.has("scale") || node.has("rotate") || node.has("translate"))
      matrix->fail(R"(give either "matrix" or "scale", "rotate" and "translate")");
    return read_matrix(*matrix);
  }
  auto transform = glm::translate(glm::dmat4(1), node.numbers("translate"));
  const auto angles = glm::radians(node.numbers("rotate"));
  for (int axis = 2; axis >= 0 && node.has("rotate"); --axis)
    transform = glm::rotate(transform, angles[axis], glm::dmat3(1)[axis]);
  const auto scale = node.numbers("scale");
  if (max_component(-glm::abs(scale)) > -kLength.low) node.value["scale"].fail("a scale must not be zero");
  return glm::scale(transform, scale);
}

ModelOptions read_model_options(const JsonObject& node, const std::filesystem::path& path) {
  ModelOptions options{.smooth = node.is_set("smooth")};
  const auto list = node.value.find("define");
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
      if (node->name.empty()) node->name = value["path"].path().filename().string();
    } else if (std::holds_alternative<CsgOp>(node->shape)) {
      position.in_boolean = true;
      node->children = read_all(value["children"], position);
    }
    return node;
  }

  /// Kept out of `read`, whose stack frame is repeated for each level of nesting.
  [[nodiscard, gnu::noinline]] std::shared_ptr<Node> read_own(const JsonValue& value) const {
    throw_if_stopped(loader_.stop());
    const auto [type, object] = node_types().open(value, "type");
    auto node = std::make_shared<Node>(
        Node{.shape = type.make(object), .transform = read_transform(object), .source = value.span()});
    if (const auto spin = object.object("spin"))
      node->spin = {spin->numbers("axis"), spin->number("degrees_per_second")};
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
    const auto object = node_types().open(node, "type").second;
    const auto options = read_model_options(object, path);
    const bool repaints = object.is_set("repaint");
    try {
      const auto tree = loader_.load(path, position, options);
      return repaints ? without_materials(tree) : tree;
    } catch (const Error& error) {
      // The viewer puts a scene around a bare model. The user has not written it, so errors name no location in it.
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
  const JsonObject scene(document, scene_fields());
  return make_node({.children = ObjectReader(file, loader).read_all(scene.value["objects"], position)});
}

}  // namespace kerf
