#include "scad_geometry/presets.hpp"

#include <nlohmann/json.hpp>

#include "io/json/value.hpp"
#include "scad/file_names.hpp"
#include "scad/parser.hpp"
#include "scad/printing.hpp"
#include "scad/program_cache.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/spelling.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

constexpr auto kSets = "parameterSets";

JsonFile read_presets(const fs::path& file) { return {file, read_file(file, limits::kSceneFileBytes)}; }

/// OpenSCAD writes an empty string for an empty object.
nlohmann::ordered_json sets_of(const JsonFile& file) {
  const auto value = file.root();
  const auto& root = value.json();
  if (!root.contains(kSets) && !root.contains("fileFormatVersion"))
    fail("{}: this is no file of presets: it has no \"{}\"", file.path().string(), kSets);
  return root.contains(kSets) && root[kSets].is_object() ? root[kSets] : nlohmann::ordered_json::object();
}

/// None if the text is not of the variable's kind.
std::optional<std::string> literal_for(const Value& own, const std::string& text) try {
  if (own.is_string()) return string_literal(text);
  const auto parsed = parse_alone({"", "x=" + text + ";"}, Dialect::scad);
  const auto& values = parsed.top.declarations->assignments;
  const bool fits = values.size() == 1 && parsed.top.statements.empty() &&
                    values[0].kind == Expression::Kind::literal && values[0].value.type() == own.type();
  return fits ? std::optional(text) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

std::vector<std::string> preset_names(const fs::path& file) try {
  const auto sets = sets_of(read_presets(file));
  std::vector<std::string> names;
  for (const auto& each : sets.items()) names.push_back(each.key());
  return names;
} catch (const Error&) {
  return {};
}

void Preset::apply(LoadOptions& options) const {
  for (const auto& each : definitions)
    options.parameters.emplace_back(defined_name(options.definitions.emplace_back(each)));
}

Preset read_preset(const fs::path& model, const fs::path& file, const std::string& name) {
  if (extension_of(model) != ".scad") fail("{}: only a .scad file has presets", model.string());
  const auto sets = sets_of(read_presets(file));
  if (!sets.contains(name)) fail("{}: {}", file.string(), unknown_name("preset", name, preset_names(file)));
  // OpenSCAD writes an empty string for a preset with no values.
  if (sets[name].is_string() && sets[name].get<std::string>().empty()) return {};
  if (!sets[name].is_object())
    fail("{}: preset \"{}\": expected an object of variables and their values", file.string(), name);
  Preset preset;
  const auto program = ProgramCache().load(model, {});
  const auto& top = *program->top.declarations;
  for (const auto& entry : sets[name].items()) {
    const auto& variable = entry.key();
    const auto& value = entry.value();
    const auto warn = [&](const std::string& cause) {
      preset.warnings.push_back(fmt::format("{}: preset \"{}\": {}", file.string(), name, cause));
    };
    const auto slot = top.slots.find(intern(variable));
    if (slot == top.slots.end()) {
      warn(fmt::format("the model has no variable {}, so its value is not applied", variable));
    } else if (const auto& own = top.assignments[slot->second]; own.kind != Expression::Kind::literal) {
      warn(fmt::format("{} is computed at {}, so it is no parameter, and is left as it is", variable,
                       own.location.text()));
    } else if (const auto literal = literal_for(own.value, value.is_string() ? value.get<std::string>() : value.dump());
               literal && !value.is_null()) {
      preset.definitions.push_back(variable + "=" + *literal);
    } else {
      warn(fmt::format("{} is no {}, so {} is left as it is", value.dump(), own.value.type_name(), variable));
    }
  }
  return preset;
}

void save_preset(const fs::path& file, const std::string& name, const std::vector<Variable>& variables) {
  nlohmann::ordered_json root{{kSets, nlohmann::ordered_json::object()}, {"fileFormatVersion", "1"}};
  if (fs::exists(file)) {
    const auto old = read_presets(file);
    if (old.has_comments()) fail("{}: the file has comments, which would be lost", file.string());
    root = old.root().json();
    root[kSets] = sets_of(old);
  }
  auto& preset = root[kSets][name];
  if (!preset.is_object()) preset = nlohmann::ordered_json::object();
  for (const auto& variable : variables) preset[variable.name] = string_in(variable.value).value_or(variable.value);
  write_file(file, json_text(root));
}

}  // namespace kerf::scad
