#include "scad/builtins.hpp"

#include <algorithm>

#include "scad/operators.hpp"
#include "scad/printing.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

template <class Builtin>
Builtin find_in(std::initializer_list<const BuiltinTable<Builtin>*> tables, std::string_view name) {
  for (const auto* table : tables) {
    if (const auto found = table->find(name); found != table->end()) return found->second;
  }
  return nullptr;
}

}  // namespace

void Environment::warn(const Location& location, std::string text, bool is_note) {
  if (warned.size() > limits::kScadWarnings || !warned.emplace(location.text(), text).second) return;
  result.messages.push_back(
      {location.text(),
       warned.size() > limits::kScadWarnings ? "there are more warnings, which are not shown" : std::move(text), false,
       is_note});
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
  // OpenSCAD 2021.01 takes an included file's paths from the file that includes it.
  if (!environment.result.is_snapshot && fs::exists(location.file->program_folder / text, ignored)) {
    path = location.file->program_folder / text;
  } else if (!fs::exists(path, ignored) && fs::exists(environment.folder / text, ignored)) {
    deprecate(to_text(name) + " is beside the main file, not beside this one; that is deprecated");
    path = environment.folder / text;
  }
  if (environment.options.on_file) environment.options.on_file(path);
  return fs::absolute(path);
}

Parameters::Parameters(const Arguments& arguments, Names positional, Names named_only) : Arguments(arguments) {
  const auto* next = positional.begin();
  names_.reserve(size());
  for (const auto& each : written) {
    const std::string_view name = each.label != nullptr ? each.label->text : next != positional.end() ? *next++ : "";
    if (name.empty()) {
      warn("there are too many arguments without names");
    } else if (position_of(name)) {
      warn("{} is given twice", name);
    } else if (!name.starts_with('$') && environment.dialect == Dialect::scad &&
               std::ranges::count(positional, name) + std::ranges::count(named_only, name) == 0) {
      warn("it has no parameter {}", name);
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
  return find_in({&math_functions(), &data_functions(), &dxf_functions(), &text_functions()}, name);
}

BuiltinModule find_builtin_module(std::string_view name) {
  return find_in({&primitive_modules(), &operator_modules()}, name);
}

std::vector<std::string> builtin_module_names() {
  std::vector<std::string> names;
  for (const auto* table : {&primitive_modules(), &operator_modules()}) {
    for (const auto& each : *table) names.emplace_back(each.first);
  }
  return names;
}

}  // namespace kerf::scad
