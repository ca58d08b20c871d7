#include "scad/builtins.hpp"

#include <algorithm>

#include "scad/operators.hpp"
#include "scad/printing.hpp"
#include "util/fail.hpp"
#include "util/os.hpp"
#include "util/spelling.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

auto function_tables() { return std::array{&math_functions(), &data_functions(), &dxf_functions(), &text_functions()}; }
auto module_tables() { return std::array{&primitive_modules(), &operator_modules()}; }

template <class Builtin>
Builtin find_in(const auto& tables, std::string_view name) {
  for (const auto* table : tables) {
    if (const auto found = table->find(name); found != table->end()) return found->second;
  }
  return nullptr;
}

std::vector<std::string> names_in(const auto& tables) {
  std::vector<std::string> names;
  for (const auto* table : tables) {
    for (const auto& each : *table) names.emplace_back(each.first);
  }
  return names;
}

}  // namespace

void Environment::require_snapshot(const Location& location, std::string_view cause) const {
  if (!rules.is_snapshot) throw SnapshotFeature{location, std::string(cause)};
}

bool Environment::has_removed_feature(const Location& location, std::string_view name, std::string_view successor) {
  options.openscad_snapshot
      ? warn(location, fmt::format("the snapshots have no {}, so this is left out; use {}", name, successor))
      : deprecate(location, fmt::format("{} is deprecated; use {}", name, successor));
  return !options.openscad_snapshot;
}

void Environment::warn_of_long_range(const Location& location, size_t size, size_t limit) {
  warn(location, size == Range::kEndless
                     ? "this range has no end, so it is skipped"
                     : fmt::format("this range has {} values, so it is skipped; OpenSCAD allows {} here", size, limit));
}

void Environment::echo(const Location& location, std::string text) {
  const auto& message = result.messages.emplace_back(Diagnostic{location.text(), std::move(text), true});
  budget.bytes -= static_cast<std::int64_t>(2 * sizeof message + message.location.size() + message.text.size());
}

void Arguments::require_snapshot() const { environment.require_snapshot(location, "has no " + callee->text); }

void Arguments::require_snapshot_for(std::initializer_list<std::string_view> names) const {
  for (const auto name : names) {
    if (!named(name).is_undefined())
      environment.require_snapshot(location, fmt::format("has no parameter {} of {}", name, callee->text));
  }
}

Value Arguments::named(std::string_view name) const {
  const auto found = std::ranges::find_if(
      written, [&](const auto& each) { return each.label != nullptr && each.label->text == name; });
  return found == written.end() ? Value() : values[found - written.begin()];
}

bool Arguments::has(size_t least, size_t most) const {
  if (size() >= least && size() <= most) return true;
  warn("expected {}{} argument{}, found {}",
       size() < least && least < most ? "at least "
       : least < most                 ? "at most "
                                      : "",
       size() < least ? least : most, (size() < least ? least : most) == 1 ? "" : "s", size());
  return false;
}

bool Arguments::are_numbers(size_t least, size_t most) const {
  if (!has(least, most)) return false;
  const auto other = std::ranges::find_if_not(values, &Value::is_number);
  if (other != values.end()) warn("expected a number, found {}", describe_type(*other));
  return other == values.end();
}

std::string Arguments::path_of(const Value& name) const {
  if (name.is_undefined() || to_plain_text(name).empty()) return "";
  const auto text = to_plain_text(name);
  std::error_code ignored;
  auto path = location.file->path.parent_path() / text;
  if (environment.rules.seeks_files_beside_includer && fs::exists(location.file->program_folder / text, ignored)) {
    path = location.file->program_folder / text;
  } else if (!fs::exists(path, ignored) && fs::exists(environment.folder / text, ignored)) {
    deprecate(to_text(name) + " is beside the main file, not beside this one; that is deprecated");
    path = environment.folder / text;
  }
  if (environment.options.on_file) environment.options.on_file(path);
  return os::absolute(path).string();
}

Parameters::Parameters(const Arguments& arguments, Names positional, Names named_only) : Arguments(arguments) {
  const auto* next = positional.begin();
  names_.reserve(size());
  for (const auto& each : written) {
    while (environment.rules.skips_named_parameters && next != positional.end() && position_of(*next)) ++next;
    const std::string_view name = each.label != nullptr ? each.label->text : next != positional.end() ? *next++ : "";
    if (name.empty()) {
      warn("there are too many arguments without names");
    } else if (position_of(name)) {
      warn("{} is given twice", name);
    } else if (!name.starts_with('$') && environment.dialect == Dialect::scad &&
               std::ranges::count(positional, name) + std::ranges::count(named_only, name) == 0) {
      environment.warn(location, fmt::format("{}: it has no parameter {}", callee->text, name), [&] {
        std::vector<std::string> known(positional.begin(), positional.end());
        known.insert(known.end(), {"$fn", "$fa", "$fs"});
        known.insert(known.end(), named_only.begin(), named_only.end());
        const std::string initial(name.substr(0, 1));
        const bool is_spelled_out = name == "radius" || name == "diameter" || name == "height";
        return did_you_mean(is_spelled_out && std::ranges::count(known, initial) > 0 ? initial : name, known);
      });
    }
    names_.push_back(name);
  }
}

std::optional<size_t> Parameters::position_of(std::string_view name) const {
  const auto found = std::find(names_.rbegin(), names_.rend(), name);
  return found == names_.rend() ? std::nullopt : std::optional<size_t>(names_.rend() - found - 1);
}

const Value& Parameters::operator[](std::string_view name) const {
  static const Value undefined;
  const auto position = position_of(name);
  return position ? values[*position] : undefined;
}

std::string Parameters::string(std::string_view name, std::string_view fallback) const {
  return (*this)[name].is_string() ? (*this)[name].text() : std::string(fallback);
}

void Parameters::reject(std::string_view name, std::string_view cause) const {
  const auto position = position_of(name);
  if (environment.dialect == Dialect::csg)
    fail("{}: {}", (position ? written[*position].location : location).text(), cause);
  warn("{}", cause);
}

void Parameters::ignore(std::string_view name, std::string_view expected) const {
  if (!(*this)[name].is_undefined()) warn("{} = {} is ignored; expected {}", name, excerpt_of((*this)[name]), expected);
}

BuiltinFunction find_builtin_function(std::string_view name) {
  return find_in<BuiltinFunction>(function_tables(), name);
}
BuiltinModule find_builtin_module(std::string_view name) { return find_in<BuiltinModule>(module_tables(), name); }
std::vector<std::string> builtin_function_names() { return names_in(function_tables()); }
std::vector<std::string> builtin_module_names() { return names_in(module_tables()); }

}  // namespace kerf::scad
