#include "scad/evaluate.hpp"

#include <algorithm>

#include "modeling/text.hpp"
#include "scad/csg_writer.hpp"
#include "scad/evaluator.hpp"
#include "scad/parser.hpp"
#include "scad/resolver.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/os.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

/// What recursion may use, and a reserve for the nesting between two checks.
constexpr size_t kRecursionBytes = size_t{64} << 20;
constexpr size_t kStackBytes = 2 * kRecursionBytes;

/// Loads the files that a program uses, and those that they use.
class Linker {
 public:
  Linker(Environment& environment, ProgramCache& cache) : environment_(environment), cache_(cache) {}

  LinkedFile& link(const fs::path& path, std::shared_ptr<Program> program) {
    auto& file = files_[os::canonical(path)];
    file.program = std::move(program);
    if (main_ == nullptr) main_ = file.program.get();
    adopt(*file.program);
    add_definitions(file);
    for (const auto& [name, location] : file.program->uses) {
      const auto found = find_library_file(name, *location.file, [&](const fs::path& tried) {
        if (options_.on_file) options_.on_file(tried);
      });
      if (!found) {
        environment_.warnings.add_missing_library({name, location});
      } else if (extension_of(*found) == ".ttf" || extension_of(*found) == ".otf") {
        modeling::add_font_file(result_.fonts.emplace_back(os::absolute(*found)));
      } else {
        const auto known = files_.find(os::canonical(*found));
        file.used.insert(file.used.begin(),
                         known != files_.end() ? &known->second : &link(*found, cache_.load(*found, options_, true)));
      }
    }
    return file;
  }

  /// OpenSCAD silently accepts a definition of any name.
  void warn_of_unknown_definitions(const LinkedFile& main, const Evaluator& evaluator) {
    for (const auto& definition : main.definitions) {
      const auto has_it = [&](const auto& each) {
        return each.second.program->top.declarations->slots.contains(definition.label);
      };
      if (!definition.label->is_special && std::ranges::none_of(files_, has_it) &&
          !evaluator.has_read_undeclared(definition.label)) {
        result_.messages.push_back({main.program->files.front()->path.string(),
                                    fmt::format("{} sets a variable that the model does not have",
                                                definition.location.file->path.string().substr(3)),
                                    false, true});
      }
    }
  }

 private:
  void adopt(const Program& program) {
    std::ranges::copy(program.files, std::back_inserter(result_.files));
    if (const auto& syntax = program.snapshot_syntax) environment_.require_snapshot(syntax->location, syntax->cause);
    for (const auto& library : program.missing_includes) environment_.warnings.add_missing_library(library);
    for (const auto& [location, text] : program.warnings) environment_.warn(location, text);
  }

  /// As in OpenSCAD, they apply to each used file too.
  void add_definitions(LinkedFile& file) {
    for (const auto& text : options_.definitions) {
      auto parsed = parse_definition(text);
      adopt(parsed);
      for (auto& assignment : parsed.top.declarations->assignments) {
        if (file.program.get() != main_ && is_parameter(assignment.label)) continue;
        resolve_names(assignment, *file.program);
        std::erase_if(file.definitions, [&](const Expression& each) { return each.label == assignment.label; });
        file.definitions.push_back(std::move(assignment));
      }
    }
  }

  [[nodiscard]] bool is_parameter(Symbol name) const {
    const auto& top = *main_->top.declarations;
    return !name->is_special && std::ranges::count(options_.parameters, name->text) > 0 && top.slots.contains(name) &&
           top.assignments[top.slots.at(name)].location.file == main_->files.front().get();
  }

  [[nodiscard]] Program parse_definition(const std::string& text) const try {
    return parse_alone({"-D " + text, text + (text.find("//") == std::string::npos ? ";" : "\n;")}, Dialect::scad,
                       options_.stop);
  } catch (const Error& error) {
    fail("{}; {}", error.what(), kQuotesHint);
  }

  Environment& environment_;
  ProgramCache& cache_;
  const LoadOptions& options_ = environment_.options;
  Evaluation& result_ = environment_.result;
  std::map<fs::path, LinkedFile> files_;
  const Program* main_ = nullptr;
};

void find_roots(Element& element, std::vector<Element*>& roots) {
  if (element.modifiers.root) roots.push_back(&element);
  for (auto& child : element.children) find_roots(child, roots);
}

void apply_root_modifier(Environment& environment) {
  auto& root = environment.result.root;
  std::vector<Element*> roots;
  find_roots(root, roots);
  for (const Element* other : roots) {
    const auto& first = roots.front()->location;
    if (other->location.file != first.file || other->location.first != first.first)
      environment.warn(other->location, fmt::format("only the first \"!\" counts, which is at {}", first.text()));
  }
  if (!roots.empty()) {
    auto chosen = std::move(*roots.front());
    chosen.modifiers.background = false;
    root.children.clear();
    root.children.push_back(std::move(chosen));
  }
  root.find_dimension();
}

std::uint32_t choose_rands_seed(const LinkedFile& main, const LoadOptions& options) {
  const auto defined = std::ranges::find(main.definitions, intern(kRandsSeed), &Expression::label);
  if (defined == main.definitions.end()) return options.rands_seed ? *options.rands_seed : draw_rands_seed();
  const double seed = defined->kind == Expression::Kind::literal ? defined->value.number_or(-1) : -1;
  if (!(seed >= 0 && seed <= UINT32_MAX && seed == std::floor(seed)))
    fail("{}: expected a whole number from 0 to {}", defined->location.text(), UINT32_MAX);
  return static_cast<std::uint32_t>(seed);
}

void run_by(const Rules& rules, const fs::path& file, const std::shared_ptr<Program>& program, Dialect dialect,
            const LoadOptions& options, ProgramCache& cache, const ProgramState& state, Evaluation& result) {
  result.root.location = {program->files.front().get()};
  result.rules = &rules;
  result.is_rounded = dialect == Dialect::csg && !program->top.declarations->slots.contains(intern(kAllDigits));
  Warnings warnings(result.messages, file);
  Environment environment{options, result, warnings, rules, dialect, file.parent_path(), RandomNumbers(0), state};
  Linker linker(environment, cache);
  auto& main = linker.link(file, program);
  environment.random = RandomNumbers(choose_rands_seed(main, options));
  Evaluator evaluator(environment);
  budget = {os::stack_position() - kRecursionBytes, limits::kScadValueBytes, &options.stop};
  try {
    evaluator.run(main, result);
    apply_root_modifier(environment);
    if (dialect == Dialect::scad) linker.warn_of_unknown_definitions(main, evaluator);
  } catch (const Fault& fault) {
    result.root.children.clear();
    result.error = evaluator.report(fault.what());
  }
  result.missing_libraries = warnings.finish();
}

/// By the rules of 2021.01, until something turns up that only the snapshots have.
Evaluation run(const fs::path& file, const std::shared_ptr<Program>& program, Dialect dialect,
               const LoadOptions& options, ProgramCache& cache, const ProgramState& state = {}) {
  Evaluation result;
  try {
    run_by(options.openscad_snapshot ? kSnapshotRules : kRules2021, file, program, dialect, options, cache, state,
           result);
    if (result.fails_assertion && !result.rules->is_snapshot) {
      Evaluation later;
      run_by(kSnapshotRules, file, program, dialect, options, cache, state, later);
      if (later.error.empty()) result.error += "\n  it holds by the rules of OpenSCAD's snapshots; try --snapshot";
    }
    return result;
  } catch (const SnapshotFeature& feature) {
    const Diagnostic notice{feature.location.text(),
                            fmt::format("OpenSCAD 2021.01 {}, so the whole model is evaluated as a development "
                                        "snapshot would; --snapshot asks for that",
                                        feature.cause),
                            false, true};
    result = {};
    if (dialect == Dialect::scad) result.messages.push_back(notice);
  }
  run_by(kSnapshotRules, file, program, dialect, options, cache, state, result);
  return result;
}

/// A `.csg` has no variables to define.
LoadOptions options_for_csg(const LoadOptions& options) {
  LoadOptions own{.stop = options.stop, .on_file = options.on_file};
  own.openscad_snapshot = options.openscad_snapshot;
  return own;
}

Evaluation on_large_stack(const std::function<Evaluation()>& work) {
  Evaluation result;
  os::run_with_stack(kStackBytes, [&] { result = work(); });
  return result;
}

}  // namespace

Evaluation evaluate(const fs::path& file, const LoadOptions& options, ProgramCache& cache, const ProgramState& state) {
  const auto dialect = extension_of(file) == ".csg" ? Dialect::csg : Dialect::scad;
  auto own = options;
  if (dialect == Dialect::csg) own = options_for_csg(options);
  return on_large_stack([&] { return run(file, cache.load(file, own), dialect, own, cache, state); });
}

Evaluation evaluate_csg(const fs::path& label, std::string text, const LoadOptions& options) {
  return on_large_stack([&] {
    const auto program = std::make_shared<Program>(parse_alone({label, std::move(text)}, Dialect::csg, options.stop));
    resolve_names(*program);
    ProgramCache cache;
    return run(label, program, Dialect::csg, options_for_csg(options), cache);
  });
}

}  // namespace kerf::scad
