#include "scad/evaluate.hpp"

#include <algorithm>

#include "modeling/text.hpp"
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

Diagnostic describe_switch_to_snapshot(const Location& location, std::string_view cause) {
  return {location.text(),
          fmt::format("OpenSCAD 2021.01 {}, so the whole model is evaluated as a development snapshot "
                      "would; --snapshot asks for that",
                      cause),
          false, true};
}

/// Loads the files that a program uses, and those that they use.
class Linker {
 public:
  Linker(const LoadOptions& options, ProgramCache& cache, Evaluation& result)
      : options_(options), cache_(cache), result_(result) {}

  LinkedFile& link(const fs::path& path, std::shared_ptr<Program> program) {
    auto& file = files_[fs::weakly_canonical(path)];
    file.program = std::move(program);
    if (main_ == nullptr) main_ = file.program.get();
    adopt(*file.program);
    if (const auto& comma = file.program->snapshot_syntax; comma && !std::exchange(result_.is_snapshot, true))
      result_.messages.push_back(describe_switch_to_snapshot(*comma, "takes no comma after the last argument"));
    add_definitions(file);
    for (const auto& [name, location] : file.program->uses) {
      const auto found = find_library_file(name, *location.file, [&](const fs::path& tried) {
        if (options_.on_file) options_.on_file(tried);
      });
      if (!found) {
        result_.messages.push_back({location.text(), fmt::format("cannot find <{}> to use", name)});
      } else if (extension_of(*found) == ".ttf" || extension_of(*found) == ".otf") {
        modeling::add_font_file(result_.fonts.emplace_back(fs::absolute(*found)));
      } else {
        const auto known = files_.find(fs::weakly_canonical(*found));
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
    std::ranges::copy(program.warnings, std::back_inserter(result_.messages));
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

  const LoadOptions& options_;
  ProgramCache& cache_;
  Evaluation& result_;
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

Evaluation run(const fs::path& file, const std::shared_ptr<Program>& program, Dialect dialect,
               const LoadOptions& options, ProgramCache& cache, const ProgramState& state = {}) {
  Evaluation result{.root = {.location = {program->files.front().get()}}, .is_snapshot = options.openscad_snapshot};
  Linker linker(options, cache, result);
  auto& main = linker.link(file, program);
  Environment environment{options, result, dialect, file.parent_path(), RandomNumbers(choose_rands_seed(main, options)),
                          state};
  Evaluator evaluator(environment);
  budget = {reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - kRecursionBytes, limits::kScadValueBytes,
            &options.stop};
  try {
    evaluator.run(main, result);
    apply_root_modifier(environment);
    if (dialect == Dialect::scad) linker.warn_of_unknown_definitions(main, evaluator);
  } catch (const Fault& fault) {
    result.root.children.clear();
    result.error = evaluator.report(fault.what());
  }
  const auto& refusal = evaluator.version_refusal();
  if (!refusal || result.is_snapshot) return result;
  auto later = options;
  later.openscad_snapshot = true;
  const auto notice = describe_switch_to_snapshot(*refusal, "fails this assertion of the version");
  auto again = run(file, program, dialect, later, cache, state);
  again.messages.insert(again.messages.begin(), notice);
  return again;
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
  if (dialect == Dialect::csg) own = {.stop = options.stop, .on_file = options.on_file};
  return on_large_stack([&] { return run(file, cache.load(file, own), dialect, own, cache, state); });
}

Evaluation evaluate_csg(const fs::path& label, std::string text, const LoadOptions& options) {
  return on_large_stack([&] {
    const auto program = std::make_shared<Program>(parse_alone({label, std::move(text)}, Dialect::csg, options.stop));
    resolve_names(*program);
    ProgramCache cache;
    return run(label, program, Dialect::csg, {.stop = options.stop, .on_file = options.on_file}, cache);
  });
}

}  // namespace kerf::scad
