#include "scad/csg_writer.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scad/printing.hpp"

namespace kerf::scad {
namespace {

class CsgWriter {
 public:
  std::string text;

  void write(const Element& element, size_t depth) {
    // Deeper lines get no more tabs, so that the text grows with the tree alone.
    constexpr size_t kDeepestIndent = 64;
    const size_t indent = std::min(depth, kDeepestIndent);
    text.append(indent, '\t');
    write_head(element);
    text += element.children.empty() ? ";\n" : " {\n";
    for (const auto& child : element.children) write(child, depth + 1);
    if (!element.children.empty()) text.append(indent, '\t') += "}\n";
  }

 private:
  [[gnu::noinline]] void write_head(const Element& element) {
    if (element.modifiers.background) text += '%';
    if (element.modifiers.highlight) text += '#';
    text.append(name_of(element.operation)) += '(';
    for_each_field(element.operation, [&](std::string_view name, const auto& value) {
      if (text.back() != '(') text += ", ";
      if (!name.empty()) text.append(name) += " = ";
      add(value);
    });
    text += ')';
  }

  void add(bool truth) { text += truth ? "true" : "false"; }
  void add(std::uint32_t index) { text += std::to_string(index); }
  void add(const std::string& string) { text += string_literal(string); }
  void add(double number) {
    text += std::isfinite(number) ? fmt::format("{}", number + 0.0)
            : std::isnan(number)  ? "0 / 0"
            : number > 0          ? "1 / 0"
                                  : "-1 / 0";
  }
  void add(const glm::dmat4& columns) { add_list(glm::transpose(columns), 4); }
  template <int kSize>
  void add(const glm::vec<kSize, double>& vector) {
    add_list(vector, kSize);
  }
  template <class T>
  void add(const std::vector<T>& list) {
    add_list(list, static_cast<int>(list.size()));
  }

  void add_list(const auto& list, int size) {
    text += '[';
    for (int i = 0; i < size; ++i) {
      if (i > 0) text += ", ";
      add(list[i]);
    }
    text += ']';
  }
};

}  // namespace

std::string to_csg(std::span<const Element> elements, bool is_rounded) {
  CsgWriter writer;
  if (!is_rounded) writer.text = fmt::format("{} = true;\n", kAllDigits);
  for (const auto& element : elements) writer.write(element, 0);
  return std::move(writer.text);
}

}  // namespace kerf::scad
