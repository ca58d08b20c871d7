#include "scad/parser.hpp"

#include <algorithm>

#include "scad/expression_parser.hpp"
#include "scad/resolver.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::scad {
namespace {

Declarations& declarations_of(Block& block) {
  if (!block.declarations) block.declarations = std::make_unique<Declarations>();
  return *block.declarations;
}

class StatementParser {
 public:
  StatementParser(TokenStream& tokens, const Program& program, bool is_at_top, std::stop_token stop)
      : tokens_(tokens),
        expressions_(tokens),
        main_file_(*program.files.front()),
        is_at_top_(is_at_top),
        stop_(std::move(stop)) {}

  /// Adds one statement or declaration to the block. Bare braces open no scope.
  void statement(Block& block) {
    throw_if_stopped(stop_);
    tokens_.descend(depth_, limits::kDepth);
    if (tokens_.peek().is("{")) {
      body(block, "this block");
    } else if (tokens_.accept("module")) {
      const auto unparsed = skipped(true);
      const Symbol name = unparsed ? unparsed->first : tokens_.identifier("the name of the module");
      declarations_of(block).modules[name] =
          unparsed ? Module{.unparsed = unparsed->second} : module_definition(name->text);
    } else if (tokens_.accept("function")) {
      const auto unparsed = skipped(false);
      const Symbol name = unparsed ? unparsed->first : tokens_.identifier("the name of the function");
      declarations_of(block).functions[name] =
          unparsed ? Expression{.kind = Expression::Kind::function, .location = unparsed->second}
                   : function_definition(name->text);
    } else if (tokens_.peek_next().is("=")) {
      assignment(block);
    } else if (!tokens_.accept(";")) {
      instantiation(block);
    }
    --depth_;
  }

  Module module_definition(std::string_view name) {
    Module module{expressions_.parameters(name)};
    tokens_.peek().is("{") ? body(module.body, name) : statement(module.body);
    for (const auto& parameter : module.parameters) {
      const auto& own = module.body.declarations;
      if (!own || !own->slots.contains(parameter.label)) continue;
      if (const auto& value = own->assignments[own->slots.at(parameter.label)]; value.kind == Expression::Kind::literal)
        tokens_.warn(value.location,
                     fmt::format("this constant replaces the parameter {} of {}", parameter.label->text, name));
    }
    return module;
  }

  Expression function_definition(std::string_view name) {
    auto function = expressions_.function(name, true);
    tokens_.expect(";", "after the function", name);
    return function;
  }

 private:
  /// The name and the text of a definition at the top level, if it can be left for later.
  std::optional<std::pair<Symbol, Location>> skipped(bool is_module) {
    if (!is_at_top_ || depth_ > 1 || tokens_.peek().kind != Token::Kind::identifier) return std::nullopt;
    const Symbol name = intern(tokens_.peek().text);
    const auto location = tokens_.skip_definition(is_module);
    return location ? std::optional(std::pair(name, *location)) : std::nullopt;
  }

  void body(Block& block, std::string_view owner) {
    if (tokens_.accept(";")) return;
    const Token& token = tokens_.peek();
    if (token.kind == Token::Kind::end || token.is("}") || token.is("module") || token.is("function") ||
        (tokens_.peek_next().is("=") && !token.is("{")))
      tokens_.expect(";", "after", owner);
    if (!tokens_.accept("{")) return statement(block);
    while (!tokens_.accept("}")) {
      if (token.kind == Token::Kind::end)
        tokens_.fail_here(fmt::format("the file ends before the \"}}\" of {}", owner));
      statement(block);
    }
  }

  void assignment(Block& block) {
    const Symbol name = tokens_.identifier("the name of a variable");
    tokens_.advance();
    auto value = expressions_.expression();
    value.label = name;
    tokens_.expect(";", "after the value of", name->text);
    auto& declarations = declarations_of(block);
    const auto [slot, is_new] = declarations.slots.try_emplace(name, declarations.assignments.size());
    if (is_new) return declarations.assignments.push_back(std::move(value));
    auto& earlier = declarations.assignments[slot->second];
    // Overriding what an included file has set is the usual way to configure a library.
    const bool is_in_same_file = earlier.location.file == value.location.file;
    // OpenSCAD lets this pass, and libraries that are built with --hardwarnings have it.
    const bool is_on_one_line_of_library =
        is_in_same_file && !value.location.file->is_main && earlier.location.span().line == value.location.span().line;
    if ((earlier.location.file == &main_file_ || is_in_same_file) && !is_on_one_line_of_library)
      tokens_.warn(value.location, fmt::format("{} was assigned at {}; this value replaces that one", name->text,
                                               earlier.location.text()));
    earlier = std::move(value);
  }

  /// Returns false for `*`, which disables the statement.
  bool modifiers(Modifiers& found) {
    for (bool is_enabled = true;; tokens_.advance()) {
      const Token& token = tokens_.peek();
      if (!token.is("!") && !token.is("#") && !token.is("%") && !token.is("*")) return is_enabled;
      found = {found.root || token.is("!"), found.highlight || token.is("#"), found.background || token.is("%")};
      is_enabled &= !token.is("*");
    }
  }

  void instantiation(Block& block) {
    using enum Statement::Kind;
    if (++count_ > limits::kNodes) tokens_.fail_here(fmt::format("more than {} nodes", limits::kNodes));
    Statement result;
    const bool is_enabled = modifiers(result.modifiers);
    result.location = tokens_.peek().location;
    if (tokens_.peek().is("else")) tokens_.fail_here("this else follows no if");
    result.name = tokens_.identifier("a statement");
    const auto& name = result.name->text;
    result.kind = name == "if"                 ? conditional
                  : name == "for"              ? for_each
                  : name == "intersection_for" ? intersection_for
                  : name == "let"              ? let
                  : name == "assign"           ? assign
                                               : call;
    if ((name == "use" || name == "include") && !tokens_.peek().is("("))
      tokens_.fail_here(fmt::format("expected a file in angle brackets, as in {} <file.scad>", name));
    if (tokens_.peek().is("[") || tokens_.peek().is("."))
      tokens_.fail_here(fmt::format("a part of {} cannot be assigned; make a new list", name));
    result.arguments = result.kind == call || result.kind == conditional
                           ? expressions_.arguments(name)
                           : expressions_.assignments(name, result.kind != let && result.kind != assign);
    if (result.kind == conditional && result.arguments.size() != 1)
      fail("{}: if needs one condition", result.location.text());
    if (result.kind == conditional && result.arguments[0].label != nullptr)
      fail("{}: a comparison is written \"==\"", result.arguments[0].location.text());
    body(result.body, name);
    if (result.kind == conditional && tokens_.accept("else"))
      body(*(result.otherwise = std::make_unique<Block>()), "else");
    result.location = tokens_.since(result.location);
    if (is_enabled) block.statements.push_back(std::move(result));
  }

  TokenStream& tokens_;
  ExpressionParser expressions_;
  const SourceFile& main_file_;
  bool is_at_top_;
  std::stop_token stop_;
  int depth_ = 0;
  size_t count_ = 0;
};

}  // namespace

Program parse(SourceText source, Dialect dialect, const IncludeReader& read_include, const std::stop_token& stop) {
  Program program;
  declarations_of(program.top);
  TokenStream tokens(std::move(source), dialect, read_include, program);
  StatementParser parser(tokens, program, true, stop);
  while (tokens.peek().kind != Token::Kind::end) parser.statement(program.top);
  return program;
}

void complete(Expression& function, Program& program) {
  TokenStream tokens(function.location, program);
  auto parsed = StatementParser(tokens, program, false, {}).function_definition("the function");
  resolve_names(parsed, program);
  function = std::move(parsed);
}

void complete(Module& module, Program& program) {
  TokenStream tokens(module.unparsed, program);
  auto parsed = StatementParser(tokens, program, false, {}).module_definition("the module");
  resolve_names(parsed, program);
  module = std::move(parsed);
}

}  // namespace kerf::scad
