// The snapshots' function `import`, which reads a JSON file as a value.
#include <nlohmann/json.hpp>

#include "scad/builtins.hpp"
#include "scene/limits.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kerf::scad {
namespace {

Value value_of(const nlohmann::json& json) {
  check_budget();
  if (json.is_boolean()) return Value(json.get<bool>());
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return Value(json.get<std::string>());
  if (json.is_array()) return Value::list(json.size(), [&](size_t i) { return value_of(json[i]); });
  if (!json.is_object()) return {};
  Members members;
  for (const auto& [name, member] : json.items()) members.emplace_back(name, value_of(member));
  return Value(std::move(members));
}

}  // namespace

Value import_json(const Arguments& arguments) {
  const Parameters given(arguments, {"file"});
  const auto file = given.path_of(given["file"]);
  nlohmann::json json;
  try {
    json = nlohmann::json::parse(decode_text(read_file(file, limits::kSceneFileBytes), file));
  } catch (const Error& error) {
    return given.warn("{}", error.what());
  } catch (const nlohmann::json::exception& error) {
    return given.warn("{}: {}", file, std::strchr(error.what(), ' ') + 1);
  }
  return value_of(json);
}

}  // namespace kerf::scad
