#include "io/scad/syntax.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/spelling.hpp"

namespace kerf::scad {
namespace {

constexpr int kDeepestList = 8;
constexpr int kOfChildren = 0;

struct Kind {
  int dimension;
  bool has_children;
};

/// Every node that OpenSCAD writes.
const std::map<std::string_view, Kind>& kinds() {
  static const auto table = [] {
    std::map<std::string_view, Kind> all;
    const auto add = [&](Kind kind, std::initializer_list<std::string_view> names) {
      for (const auto name : names) all[name] = kind;
    };
    add({kOfChildren, true}, {"group", "union", "difference", "intersection", "multmatrix", "color", "render", "hull",
                              "minkowski", "resize"});
    add({3, false}, {"cube", "sphere", "cylinder", "polyhedron", "surface", "import"});
    add({3, true}, {"linear_extrude", "rotate_extrude", "roof"});
    add({2, false}, {"square", "circle", "polygon", "text"});
    add({2, true}, {"offset", "fill", "projection"});
    return all;
  }();
  return table;
}

int dimension_of_children(const Call& call) {
  const auto first = std::ranges::find_if(call.children, [](const Call& child) { return child.dimension != 0; });
  return first == call.children.end() ? 0 : first->dimension;
}

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$'; }

class Parser {
 public:
  Parser(const Source& source, std::string_view text, bool keep_lists)
      : source_(source), rest_(text), keep_lists_(keep_lists) {}

  Call file(const std::stop_token& stop) {
    stop_ = stop;
    Call root{.name = "group"};
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    for (skip_blanks(); !rest_.empty(); skip_blanks()) statement(root, 1);
    root.dimension = dimension_of_children(root);
    return root;
  }

  Arguments arguments(std::string_view callee) {
    Arguments all;
    expect('(', "after", callee);
    if (accept(')')) return all;
    do {
      const auto start = rest_;
      auto name = word();
      if (name.empty() || !accept('=')) {
        name = {};
        rest_ = start;
      }
      all.push_back({name, callee == "text" && name == "text" ? unescaped_text() : value(0)});
    } while (accept(','));
    expect(')', "after the arguments of", callee);
    return all;
  }

 private:
  void statement(Call& parent, int depth) {
    if (depth > limits::kDepth) fail_here("nested more than {} deep", limits::kDepth);
    if (++count_ > limits::kNodes) fail_here("more than {} nodes", limits::kNodes);
    throw_if_stopped(stop_);
    if (accept(';')) return;
    const bool counts = modifiers();
    Call call = head();
    const Kind kind = kinds().at(call.name);
    if (kind.has_children && accept('{')) {
      while (!accept('}')) {
        if (rest_.empty()) fail_here("the file ends before the \"}}\" of {}", call.name);
        statement(call, depth + 1);
      }
    } else {
      expect(';', "after", call.name);
    }
    if (kind.has_children && (kind.dimension == kOfChildren || dimension_of_children(call) == 0)) {
      call.dimension = dimension_of_children(call);
    }
    call.end = rest_.data();
    if (counts) parent.children.push_back(std::move(call));
  }

  /// Returns whether the node is part of the solid.
  bool modifiers() {
    bool counts = true;
    for (;;) {
      if (accept('%') || accept('*')) {
        counts = false;
      } else if (!accept('#')) {
        return counts;
      }
    }
  }

  /// A name and its arguments. It stays out of `statement`, whose stack frame is repeated for each level of nesting.
  [[gnu::noinline]] Call head() {
    const auto name = word();
    if (name.empty()) fail_here("expected the name of a node");
    const auto kind = kinds().find(name);
    if (kind == kinds().end()) {
      std::vector<std::string> names;
      for (const auto& each : kinds()) names.emplace_back(each.first);
      source_.fail_at(name, unknown_name("node", name, names));
    }
    Call call{.name = name, .dimension = kind->second.dimension};
    for (const auto& [key, value] : arguments(name)) {
      if (name != "import" || key != "file") continue;
      if (const auto extension = extension_of(value.text); extension == ".dxf" || extension == ".svg")
        call.dimension = 2;
    }
    return call;
  }

  Value value(int depth) {
    skip_blanks();
    const auto start = rest_;
    if (accept('"')) return string();
    Value result;
    if (accept('[')) {
      if (depth == kDeepestList) fail_here("lists are nested more than {} deep", kDeepestList);
      result.kind = Value::Kind::list;
      if (!accept(']')) {
        do {
          if (auto item = value(depth + 1); keep_lists_) result.items.push_back(std::move(item));
        } while (accept(','));
        expect(']', "after", "the items of a list");
      }
    } else if (const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), result.number);
               error == std::errc()) {
      result.kind = Value::Kind::number;
      rest_.remove_prefix(end - rest_.begin());
    } else if (const auto name = word(); name == "true" || name == "false") {
      result = {Value::Kind::number, name == "true" ? 1.0 : 0.0};
    } else if (name != "undef") {
      source_.fail_at(start, start.empty() ? "the file ends where a value is expected" : "expected a value");
    }
    result.text = start.substr(0, start.size() - rest_.size());
    return result;
  }

  Value string() {
    size_t end = 0;
    while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
    return string_until(end);
  }

  /// OpenSCAD does not escape the string of `text`, so its end is found by the arguments that always follow it.
  Value unescaped_text() {
    expect('"', "before", "the text");
    constexpr std::string_view kNext = "\", size = ";
    for (size_t end = rest_.find(kNext); end != std::string_view::npos; end = rest_.find(kNext, end + 1)) {
      const auto after = rest_.substr(std::min(rest_.find(',', end + kNext.size()), rest_.size()));
      if (after.starts_with(", spacing = ") && rest_[end + kNext.size()] != '"') return string_until(end);
    }
    return string();
  }

  Value string_until(size_t end) {
    if (end >= rest_.size()) fail_here("the file ends inside this string");
    Value result{.kind = Value::Kind::string, .text = rest_.substr(0, end)};
    rest_.remove_prefix(end + 1);
    return result;
  }

  std::string_view word() {
    skip_blanks();
    const auto found = rest_.substr(0, std::ranges::find_if_not(rest_, is_word_character) - rest_.begin());
    rest_.remove_prefix(found.size());
    return found;
  }

  bool accept(char wanted) {
    skip_blanks();
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char wanted, std::string_view where, std::string_view what) {
    if (accept(wanted)) return;
    fail_here("expected \"{}\" {} {}{}", wanted, where, what, rest_.empty() ? ", but the file ends" : "");
  }

  void skip_blanks() {
    while (!rest_.empty()) {
      if (const char c = rest_.front(); c == ' ' || (c >= '\t' && c <= '\r')) {
        rest_.remove_prefix(1);
      } else if (c != '/' || !skip_comment()) {
        return;
      }
    }
  }

  bool skip_comment() {
    if (rest_.starts_with("//")) {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      return true;
    }
    if (!rest_.starts_with("/*")) return false;
    const size_t end = rest_.find("*/", 2);
    if (end == std::string_view::npos) fail_here("the file ends inside this comment");
    rest_.remove_prefix(end + 2);
    return true;
  }

  template <class... Args>
  [[noreturn, gnu::noinline]] void fail_here(fmt::format_string<Args...> format, Args&&... args) const {
    source_.fail_at(rest_, fmt::format(format, std::forward<Args>(args)...));
  }

  const Source& source_;
  std::string_view rest_;
  bool keep_lists_;
  size_t count_ = 0;
  std::stop_token stop_;
};

}  // namespace

Source::Source(std::string label, std::string text, const std::stop_token& stop)
    : text_(std::move(text)), lines_(std::move(label), text_) {
  root_ = Parser(*this, text_, false).file(stop);
}

Arguments Source::arguments_of(const Call& call) const {
  return Parser(*this, std::string_view(text_).substr(call.name.end() - text_.data()), true).arguments(call.name);
}

std::string Source::location_of(std::string_view part) const { return lines_.location(part.data() - text_.data()); }

SourceSpan Source::span_of(const Call& call) const {
  // The top level is no call in the text.
  if (call.end == nullptr) return lines_.span(0, std::max<size_t>(text_.size(), 1) - 1);
  return lines_.span(call.name.data() - text_.data(), call.end - 1 - text_.data());
}

void Source::fail_at(std::string_view part, std::string_view cause) const { fail("{}: {}", location_of(part), cause); }

const Value* Parameters::find(std::string_view name) const {
  const auto found = std::ranges::find(arguments_, name, &Argument::name);
  return found == arguments_.end() || found->value.kind == Value::Kind::undefined ? nullptr : &found->value;
}

const Value& Parameters::operator[](std::string_view name) const {
  const Value* value = find(name);
  if (value == nullptr) source_.fail_at(call_.name, fmt::format("{} lacks its argument {}", call_.name, name));
  return *value;
}

double Parameters::number(const Value& value) const {
  if (value.kind != Value::Kind::number) source_.fail_at(value.text, "expected a number");
  if (std::isfinite(value.number) && std::abs(value.number) > limits::kMagnitude) {
    source_.fail_at(value.text, fmt::format("{} is past the limit of {:g}", value.text, limits::kMagnitude));
  }
  return value.number;
}

double Parameters::number_or(std::string_view name, double fallback) const {
  const Value* value = find(name);
  return value != nullptr ? number(*value) : fallback;
}

const std::vector<Value>& Parameters::list(const Value& value, size_t count) const {
  if (value.kind != Value::Kind::list || value.items.size() < count) {
    source_.fail_at(value.text, count > 0 ? fmt::format("expected a list of {}", count) : "expected a list");
  }
  return value.items;
}

size_t Parameters::index(const Value& value, size_t count) const {
  const double position = number(value);
  if (!(position >= 0 && position < static_cast<double>(count))) {
    source_.fail_at(value.text, fmt::format("{} has no point {}: it has {}", call_.name, value.text, count));
  }
  return static_cast<size_t>(position);
}

}  // namespace kerf::scad
