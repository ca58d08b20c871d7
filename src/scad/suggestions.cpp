#include "scad/suggestions.hpp"

#include <algorithm>

#include "scad/evaluator.hpp"
#include "util/spelling.hpp"

namespace kerf::scad {
namespace {

void add_labels(std::span<const Expression> bindings, std::vector<std::string>& names) {
  for (const auto& binding : bindings) {
    if (binding.label != nullptr) names.push_back(binding.label->text);
  }
}

/// Among `names`, and the definitions at the top of the file and of those that it uses.
template <class Table>
std::string suggest_definition(Symbol name, const LinkedFile& file, Table Declarations::*table,
                               std::vector<std::string> names) {
  const auto add = [&](const LinkedFile& each) {
    for (const auto& definition : each.program->top.declarations.get()->*table) names.push_back(definition.first->text);
  };
  add(file);
  for (const LinkedFile* used : file.used) add(*used);
  std::ranges::sort(names);
  return did_you_mean(name->text, names);
}

}  // namespace

std::string suggest_variable(Symbol name, Frame& frame) {
  std::vector<std::string> names{"PI", "$fn", "$fa", "$fs", "$t", "$preview", "$children"};
  for (Frame* scope = &frame; scope != nullptr; scope = scope->parent.get())
    add_labels({scope->bindings, scope->values().size()}, names);
  // It may be assigned further down.
  return std::ranges::count(names, name->text) > 0 ? "" : did_you_mean(name->text, names);
}

std::string suggest_function(Symbol name, Frame& frame) {
  return suggest_definition(name, *frame.file, &Declarations::functions, builtin_function_names());
}

std::string suggest_module(Symbol name, Frame& frame) {
  if (frame.file->program->top.declarations->functions.contains(name)) return "; it is a function, which gives a value";
  auto names = builtin_module_names();
  names.insert(names.end(), {"assert", "children", "echo", "intersection_for"});
  std::erase(names, name->text);
  return suggest_definition(name, *frame.file, &Declarations::modules, std::move(names));
}

std::string suggest_parameter(Symbol name, std::span<const Expression> parameters) {
  std::vector<std::string> names;
  add_labels(parameters, names);
  return did_you_mean(name->text, names);
}

}  // namespace kerf::scad
