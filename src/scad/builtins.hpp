// What a built-in function or module is given, and where each is found.
#pragma once

#include <fmt/core.h>

#include "scad/evaluate.hpp"
#include "scad/lexer.hpp"
#include "scad/random_numbers.hpp"
#include "scad/warnings.hpp"

namespace kerf::scad {

/// The state of an evaluation that is no variable.
struct Environment {
  const LoadOptions& options;
  Evaluation& result;
  Warnings& warnings;
  const Rules& rules;
  Dialect dialect;
  std::filesystem::path folder;  ///< Of the main file.
  RandomNumbers random;
  ProgramState state;

  std::vector<Symbol> modules;  ///< The user's modules that are running, the innermost last.
  size_t version_reads = 0;
  std::vector<Site> calls;

  /// Throws a `SnapshotFeature`, unless the rules are already the snapshots'.
  void require_snapshot(const Location& location, std::string_view cause) const;
  /// Whether something that the snapshots have removed may be used. It may, unless they were asked for. Warns either
  /// way.
  bool has_removed_feature(const Location& location, std::string_view name, std::string_view successor);

  void warn(const Location& location, std::string text, const Warnings::Hint& hint = {}) {
    warnings.add(location, std::move(text), false, calls, hint);
  }
  void deprecate(const Location& location, std::string text) { warnings.add(location, std::move(text), true, calls); }
  void warn_of_long_range(const Location& location, size_t size, size_t limit);
  void echo(const Location& location, std::string text);
};

/// The evaluated arguments of a call.
struct Arguments {
  Items values;
  std::span<const Expression> written;
  Symbol callee;
  const Location& location;
  Environment& environment;

  [[nodiscard]] size_t size() const { return values.size(); }
  const Value& operator[](size_t i) const { return values[i]; }

  /// Returns `undef`.
  template <class... Args>
  Value warn(fmt::format_string<Args...> format, Args&&... args) const {  // NOLINT(modernize-use-nodiscard)
    environment.warn(location, callee->text + ": " + fmt::format(format, std::forward<Args>(args)...));
    return {};
  }
  void deprecate(const std::string& text) const { environment.deprecate(location, callee->text + ": " + text); }
  /// For a built-in that only the snapshots have.
  void require_snapshot() const;
  /// The same if one of these parameters is named.
  void require_snapshot_for(std::initializer_list<std::string_view> names) const;
  /// The argument that is written with that name, or `undef`.
  [[nodiscard]] Value named(std::string_view name) const;
  /// Warns unless there are that many.
  [[nodiscard]] bool has(size_t least, size_t most) const;
  /// Warns unless there are that many, all of them numbers.
  [[nodiscard]] bool are_numbers(size_t least, size_t most) const;
  /// A file that the call names, which then counts as a dependency of the model.
  [[nodiscard]] std::string path_of(const Value& name) const;
};

/// Arguments that are matched to parameters, by position and by name.
class Parameters : public Arguments {
 public:
  using Names = std::initializer_list<std::string_view>;

  /// Warns of an argument that fits none of them.
  Parameters(const Arguments& arguments, Names positional, Names named_only = {});

  /// `undef` if it was not given.
  const Value& operator[](std::string_view name) const;
  /// Only `true` itself counts.
  [[nodiscard]] bool flag(std::string_view name) const { return (*this)[name].is_boolean() && (*this)[name].is_true(); }
  [[nodiscard]] std::string string(std::string_view name, std::string_view fallback = "") const;

  /// A warning in a `.scad`. In a `.csg`, which a program wrote, it means damage and is an error.
  void reject(std::string_view name, std::string_view cause) const;
  /// Warns that an argument, if it was given, is not what is expected.
  void ignore(std::string_view name, std::string_view expected) const;

 private:
  [[nodiscard]] std::optional<size_t> position_of(std::string_view name) const;

  std::vector<std::string_view> names_;  ///< Of each argument.
};

using BuiltinFunction = Value (*)(const Arguments&);
using BuiltinModule = Operation (*)(const Arguments&, const Resolution&);
template <class Builtin>
using BuiltinTable = std::map<std::string_view, Builtin>;

/// The function of that name, for a table, if only the snapshots have it.
template <BuiltinFunction kFunction>
Value of_snapshots(const Arguments& arguments) {
  arguments.require_snapshot();
  return kFunction(arguments);
}

// Each is null for an unknown name.
BuiltinFunction find_builtin_function(std::string_view name);
BuiltinModule find_builtin_module(std::string_view name);
std::vector<std::string> builtin_function_names();
std::vector<std::string> builtin_module_names();

// The tables that those two search, one to a file.
const BuiltinTable<BuiltinFunction>& math_functions();
const BuiltinTable<BuiltinFunction>& data_functions();
const BuiltinTable<BuiltinFunction>& dxf_functions();
const BuiltinTable<BuiltinFunction>& text_functions();
const BuiltinTable<BuiltinModule>& primitive_modules();
const BuiltinTable<BuiltinModule>& operator_modules();
Value import_json(const Arguments& arguments);
Operation text_module(const Arguments& arguments, const Resolution& resolution);
/// The drawing that an extrusion names itself, as it could before there was `import`.
std::optional<op::Import> extruded_file(const Arguments& arguments, const Resolution& resolution);

}  // namespace kerf::scad
