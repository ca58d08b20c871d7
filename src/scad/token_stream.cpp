#include "scad/token_stream.hpp"

#include <algorithm>

#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/os.hpp"
#include "util/text.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;

TokenStream::TokenStream(SourceText source, Dialect dialect, IncludeReader read_include, Program& program)
    : dialect_(dialect), read_include_(std::move(read_include)), program_(program) {
  open(std::move(source));
  read_next();
  advance();
}

TokenStream::TokenStream(Location definition, Program& program) : program_(program) {
  const auto text = std::string_view(definition.file->text).substr(0, definition.last + 1);
  open_.emplace_back(Lexer(text, *definition.file, dialect_, definition.first), "");
  read_next();
  advance();
}

void TokenStream::open(SourceText source) {
  // A model calls little of a library, and parsing all of one would take most of its time.
  constexpr size_t kLargeFile = 16'000;
  bytes_ += source.text.size();
  // With the line ends of the classic Mac OS, the first comment would never end.
  if (source.text.find('\n') == std::string::npos) std::ranges::replace(source.text, '\r', '\n');
  const auto file = std::make_shared<SourceFile>(SourceFile{source.path, {source.path.string(), source.text}});
  file->is_main = !source.is_library;
  const bool is_library = source.is_library && source.text.size() > kLargeFile;
  const auto& text = (is_library ? file->text : texts_.emplace_back()) = std::move(source.text);
  program_.files.push_back(file);
  file->program_folder = program_.files.front()->path.parent_path();
  open_.emplace_back(Lexer(text, *program_.files.back(), dialect_), os::canonical(source.path));
}

void TokenStream::include(const Token& token) {
  auto source = read_include_(token.text, *token.location.file);
  if (!source) return program_.missing_includes.push_back({std::string(token.text), token.location});
  const auto identity = os::canonical(source->path);
  // As in OpenSCAD, the main file may include itself once.
  if (std::any_of(open_.begin() + 1, open_.end(), [&](const auto& each) { return each.second == identity; }))
    return warn(token.location, fmt::format("<{}> includes itself", token.text));
  if (program_.files.size() > limits::kScadIncludes || bytes_ + source->text.size() > limits::kSceneFileBytes)
    fail("{}: more than {} includes, or {} MiB of them", token.location.text(), limits::kScadIncludes,
         limits::kSceneFileBytes >> 20);
  open(std::move(*source));
}

void TokenStream::warn_of_bad_byte(const Token& literal) {
  const auto bad = decode_utf8(std::string(literal.text)).first_bad_offset;
  if (!bad) return;
  warn({literal.location.file, literal.location.first + static_cast<std::uint32_t>(*bad)},
       fmt::format("the byte 0x{:02X} is not UTF-8, so this string loses letters; save the file as UTF-8",
                   static_cast<unsigned char>(literal.text[*bad])));
}

void TokenStream::read_next() {
  using enum Token::Kind;
  for (;;) {
    open_.back().first.read(next_);
    if (next_.kind == Token::Kind::include) {
      this->include(next_);
    } else if (next_.kind == use) {
      program_.uses.push_back({std::string(next_.text), next_.location});
    } else if (next_.kind == end && open_.size() > 1) {
      open_.pop_back();
    } else if (next_.kind != comment) {
      if (next_.kind == string) warn_of_bad_byte(next_);
      return;
    }
  }
}

void TokenStream::advance() {
  previous_ = current_.location;
  std::tie(current_.kind, current_.text, current_.location, current_.number) =
      std::tie(next_.kind, next_.text, next_.location, next_.number);
  if (next_.kind == Token::Kind::string) current_.string.swap(next_.string);
  read_next();
}

void TokenStream::expect(std::string_view wanted, std::string_view where, std::string_view what) {
  if (accept(wanted)) return;
  // A missing semicolon belongs at the end of its statement, not on the next line.
  if (wanted == ";") current_.location = {previous_.file, previous_.last + 1};
  fail_here(fmt::format("expected \"{}\" {}{}{}", wanted, where, what.empty() ? "" : " ", what));
}

Symbol TokenStream::identifier(std::string_view what) {
  if (current_.kind != Token::Kind::identifier) fail_here(fmt::format("expected {}", what));
  const Symbol name = intern(current_.text);
  advance();
  return name;
}

std::optional<Location> TokenStream::skip_definition(bool is_module) {
  auto location = next_.location;
  if (location.file->text.empty() || !next_.is("(")) return std::nullopt;
  const auto last = open_.back().first.skip_definition(is_module);
  if (!last) return std::nullopt;
  location.last = *last;
  read_next();
  advance();
  return location;
}

Location TokenStream::since(Location start) const {
  if (previous_.file == start.file) start.last = previous_.last;
  return start;
}

void TokenStream::fail_here(std::string_view cause) const {
  const bool ends = current_.kind == Token::Kind::end && cause.starts_with("expected");
  fail("{}: {}{}", current_.location.text(), cause, ends ? ", but the file ends" : "");
}

void TokenStream::descend(int& depth, int limit) const {
  if (++depth > limit) fail_here(fmt::format("nested more than {} deep", limit));
}

}  // namespace kerf::scad
