#include <algorithm>

#include "scad/evaluator.hpp"
#include "scad/operators.hpp"
#include "scad/printing.hpp"
#include "scad/suggestions.hpp"
#include "scene/limits.hpp"
#include "util/spelling.hpp"

namespace kerf::scad {
namespace {

/// The built-in modules that the snapshots have removed, and what took the place of each.
const std::map<std::string_view, std::string_view> kRemovedModules{{"child", "children"},
                                                                   {"dxf_linear_extrude", "linear_extrude"},
                                                                   {"dxf_rotate_extrude", "rotate_extrude"},
                                                                   {"import_dxf", "import"},
                                                                   {"import_off", "import"},
                                                                   {"import_stl", "import"}};

}  // namespace

Evaluator::Evaluator(Environment& environment) : environment_(environment), is_set_undeclared_(symbol_count()) {}

Evaluator::~Evaluator() {
  std::vector<Ref<Frame>> frames;
  frames.reserve(closures_.size());
  for (Closure* closure : closures_) frames.push_back(std::move(closure->frame));
}

void Evaluator::run(LinkedFile& file, Evaluation& result) {
  const auto& [is_preview, time, viewport] = environment_.state;
  const std::initializer_list<std::pair<const char*, Value>> defaults{
      {"$fn", 0.0},
      {"$fa", 12.0},
      {"$fs", 2.0},
      {"$t", time},
      {"$preview", Value(is_preview)},
      {"$vpd", viewport.distance.value_or(500)},
      {"$vpf", viewport.fov.value_or(22.5)},
      {"$vpr", Value::list(viewport.rotation.value_or(glm::dvec3(0)))},
      {"$vpt", Value::list(viewport.target.value_or(glm::dvec3(0)))}};
  for (const auto& [name, value] : defaults) specials_.bind(intern(name), value);
  if (environment_.rules.is_snapshot) specials_.bind(intern("$fe"), 0.0);
  // Other definitions come after the file's own assignments, but these two stand for the state of the program.
  for (const auto& definition : file.definitions) {
    if (definition.kind == Expression::Kind::literal &&
        (definition.label->text == "$t" || definition.label->text == "$preview"))
      specials_.bind(definition.label, definition.value);
  }
  const auto frame = enter_file(file);
  read_viewport(file, result.viewport);
  result.root.children.reserve(file.program->top.statements.size());
  for (const auto& statement : file.program->top.statements) execute(statement, *frame, result.root.children);
  result.reads_time = specials_.was_read(intern("$t"));
  result.reads_preview = specials_.was_read(intern("$preview"));
}

void Evaluator::read_viewport(const LinkedFile& file, Viewport& viewport) {
  const auto read = [&](const char* name, auto& field, auto convert) {
    for (const auto* assignments : {&std::as_const(file.program->top.declarations->assignments), &file.definitions}) {
      const auto found = std::ranges::find(*assignments, intern(name), &Expression::label);
      if (found == assignments->end()) continue;
      const auto value = convert(specials_.get(found->label));
      field = value && glm::length(*value) <= limits::kMagnitude ? value : std::nullopt;
      if (!field) environment_.warn(found->location, fmt::format("this is no value for {}, and is ignored", name));
    }
  };
  const auto point = [](const Value& value) { return value.vector<3>(); };
  const auto length = [](const Value& value) {
    return value.number_or(0) > 0 ? std::optional(value.number()) : std::nullopt;
  };
  read("$vpr", viewport.rotation, point);
  read("$vpt", viewport.target, point);
  read("$vpd", viewport.distance, length);
  read("$vpf", viewport.fov, length);
}

void Evaluator::fail_at(const Location& location, const std::string& cause) {
  if (environment_.calls.empty() || environment_.calls.back().location != &location)
    environment_.calls.push_back({&location, nullptr});
  throw Fault(cause);
}

std::string Evaluator::report(std::string_view cause) const {
  constexpr size_t kAtEachEnd = 5;
  if (environment_.calls.empty()) return fmt::format("{}: {}", environment_.result.files.front()->path.string(), cause);
  auto text = fmt::format("{}: {}", environment_.calls.back().location->text(), cause);
  std::vector<Site> outer(environment_.calls.rbegin() + 1, environment_.calls.rend());
  outer.erase(std::unique(outer.begin(), outer.end(), [](Site a, Site b) { return a.location == b.location; }),
              outer.end());
  for (size_t i = 0; i < outer.size(); ++i) {
    if (i == kAtEachEnd && outer.size() > 2 * kAtEachEnd) {
      text += fmt::format("\n  and {} more", outer.size() - 2 * kAtEachEnd);
      i = outer.size() - kAtEachEnd;
    }
    text += fmt::format("\n  in {}, at {}", outer[i].name != nullptr ? outer[i].name->text : "a function",
                        outer[i].location->text());
  }
  return text;
}

Ref<Frame> Evaluator::frame_for(const Block& block, Frame& parent) {
  return block.declarations ? bind(block.declarations->assignments, parent) : &parent;
}

void Evaluator::execute(const Block& block, Frame& parent, Elements& out) {
  const auto frame = frame_for(block, parent);
  if (out.empty()) out.reserve(block.statements.size());
  for (const auto& statement : block.statements) execute(statement, *frame, out);
}

void Evaluator::execute(const Statement& statement, Frame& frame, Elements& out) {
  const size_t mark = specials_.mark();
  environment_.calls.push_back({&statement.location, statement.name});
  check_budget();
  if (++depth_ > limits::kDepth)
    throw Fault(fmt::format("nested more than {} deep; does a recursion not end?", limits::kDepth));
  Element element{.name = statement.name, .location = statement.location};
  if (instantiate(statement, frame, element)) {
    if (++element_count_ > limits::kNodes) throw Fault(fmt::format("more than {} nodes", limits::kNodes));
    const auto& [root, highlight, background] = statement.modifiers;
    element.modifiers.root |= root;
    element.modifiers.highlight |= highlight;
    element.modifiers.background |=
        background && (environment_.rules.keeps_background_of_child || element.name == statement.name);
    element.find_dimension();
    out.push_back(std::move(element));
  }
  --depth_;
  environment_.calls.pop_back();
  specials_.unwind(mark);
}

bool Evaluator::instantiate(const Statement& statement, Frame& frame, Element& element) {
  using enum Statement::Kind;
  if (statement.kind == conditional) {
    const Block* chosen =
        evaluate(statement.arguments[0], frame).is_true() ? &statement.body : statement.otherwise.get();
    if (chosen != nullptr) execute(*chosen, frame, element.children);
    return chosen != nullptr;
  }
  if (statement.kind == Statement::Kind::assign &&
      !environment_.has_removed_feature(statement.location, "assign", "let"))
    return false;
  if (statement.kind == let || statement.kind == Statement::Kind::assign) {
    execute(statement.body, statement.arguments.empty() ? frame : *bind(statement.arguments, frame), element.children);
  } else if (statement.kind != call) {
    if (statement.kind == intersection_for) element.operation = op::Plain::intersection;
    if (!statement.arguments.empty()) execute_loop(statement, 0, frame, element.children);
  } else if (statement.definition != nullptr) {
    instantiate_user_module(statement, *statement.definition, frame.ancestor(statement.address.depth), frame, element);
  } else {
    const auto& found =
        find_import(frame.file->modules, *frame.file, statement.name, &Declarations::modules, find_builtin_module);
    if (found.definition == nullptr) return instantiate_builtin(statement, found.builtin, frame, element);
    instantiate_user_module(statement, *found.definition, *enter_used_file(*found.file), frame, element);
  }
  return true;
}

void Evaluator::execute_loop(const Statement& statement, size_t variable, Frame& frame, Elements& out) {
  if (variable == statement.arguments.size()) return execute(statement.body, frame, out);
  iterate(statement.arguments[variable], frame, environment_.rules.longest_for_statement,
          [&](Frame& inner) { execute_loop(statement, variable + 1, inner, out); });
}

void Evaluator::instantiate_user_module(const Statement& statement, Module& module, Frame& scope, Frame& frame,
                                        Element& element) {
  if (module.unparsed.file != nullptr) complete_definition(module, *scope.file->program);
  const bool is_late = environment_.rules.assigns_at_children;
  const auto outer = is_late ? unassigned_frame(statement.body, frame) : frame_for(statement.body, frame);
  const auto inner = bind_arguments(module.parameters, scope, statement.arguments, *outer);
  const ModuleCall call{statement.body, is_late ? frame : *outer};
  inner->call = &call;
  environment_.modules.push_back(statement.name);
  specials_.bind(parent_modules_symbol_, static_cast<double>(environment_.modules.size()));
  element.is_user_module = true;
  execute(module.body, *inner, element.children);
  environment_.modules.pop_back();
}

bool Evaluator::instantiate_builtin(const Statement& statement, BuiltinModule builtin, Frame& frame, Element& element) {
  const auto& name = statement.name->text;
  if (const auto removed = kRemovedModules.find(name);
      removed != kRemovedModules.end() && !environment_.has_removed_feature(statement.location, name, removed->second))
    return false;
  const auto outer = unassigned_frame(statement.body, frame);
  if (builtin != nullptr) {
    make_operation(statement, builtin, *outer, element);
    if (element.takes_children()) execute(statement.body, frame, element.children);
    if (!element.takes_children() && !statement.body.statements.empty())
      environment_.warn(statement.location, name + " takes no children; is a semicolon missing?");
    return true;
  }
  if (name == "children" || name == "child") return instantiate_children(statement, *outer, element);
  if (name == "echo" || name == "assert") {
    name == "echo" ? echo(statement.arguments, *outer, statement.location)
                   : check_assertion(statement.arguments, *outer, statement.location);
    execute(statement.body, frame, element.children);
    return !element.children.empty();
  }
  if (environment_.dialect == Dialect::csg) throw Fault(unknown_name("node", name, builtin_module_names()));
  environment_.warn(statement.location, fmt::format("unknown module \"{}\"", name),
                    [&] { return suggest_module(statement.name, frame); });
  return false;
}

Resolution Evaluator::read_resolution(const Location& location) {
  constexpr double kFinest = 0.01;
  const auto setting = [&](size_t i) { return specials_.get(resolution_symbols_.at(i)).number_or(0); };
  if (setting(1) < kFinest || setting(2) < kFinest) environment_.warn(location, "$fa and $fs are at least 0.01");
  if (specials_.get(resolution_symbols_[3]).is_number()) environment_.require_snapshot(location, "has no $fe");
  return {setting(0), std::fmax(setting(1), kFinest), std::fmax(setting(2), kFinest), std::fmax(setting(3), 0),
          &environment_.rules};
}

[[gnu::noinline]] void Evaluator::make_operation(const Statement& statement, BuiltinModule builtin, Frame& frame,
                                                 Element& element) {
  const size_t first = push_arguments(statement.arguments, frame);
  const Arguments arguments{Items(stack_).subspan(first), statement.arguments, statement.name, statement.location,
                            environment_};
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (const Symbol label = statement.arguments[i].label; label != nullptr && label->is_special)
      specials_.bind(label, arguments[i]);
  }
  const auto resolution = read_resolution(statement.location);
  element.operation = builtin(arguments, resolution);
  const bool extrudes = element.as<op::LinearExtrude>() != nullptr || element.as<op::RotateExtrude>() != nullptr;
  if (const auto file = extrudes ? extruded_file(arguments, resolution) : std::nullopt)
    element.children.push_back(
        {.operation = *file, .name = statement.name, .location = statement.location, .dimension = 2});
  stack_.resize(first);
}

/// One child that is asked for by its number stands in place of the call, as in OpenSCAD.
bool Evaluator::instantiate_children(const Statement& statement, Frame& frame, Element& element) {
  const bool is_old_form = statement.name->text == "child";
  if (frame.call == nullptr) return false;
  const auto& [block, caller] = *frame.call;
  const auto& all = block.statements;
  const auto chosen = !statement.arguments.empty() ? evaluate(statement.arguments[0], frame)
                      : is_old_form                ? 0.0
                                                   : Value::unset();
  const auto scope = environment_.rules.assigns_at_children ? frame_for(block, caller) : &caller;
  const auto add = [&](const Value& index) {
    if (const double i = index.number_or(-1); i > -1 && i < static_cast<double>(all.size()))
      return execute(all[static_cast<size_t>(i)], *scope, element.children);
    environment_.warn(statement.location,
                      fmt::format("there is no child {}: there are {}", to_text(index), all.size()));
  };
  if (chosen.is_unset()) {
    for (const auto& child : all) execute(child, *scope, element.children);
    return true;
  }
  if (chosen.is_list() || chosen.is_range()) {
    for_each_item(chosen, statement.location, environment_.rules.longest_for_statement, add);
    return chosen.is_list() || chosen.range().size() <= environment_.rules.longest_for_statement;
  }
  add(chosen);
  if (element.children.empty()) return false;
  auto only = std::move(element.children.front());
  element = std::move(only);
  return true;
}

}  // namespace kerf::scad
