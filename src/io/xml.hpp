#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "util/line_index.hpp"

namespace kerf {

inline constexpr std::string_view kXmlBlanks = " \t\r\n";

/// Prefixes are ignored: the namespaces that kerf reads share no name.
std::string_view local_name(const char* name);
std::vector<pugi::xml_node> children_named(pugi::xml_node parent, std::string_view name);
pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);
pugi::xml_attribute find_attribute(pugi::xml_node node, std::string_view name);
/// Empty if there is no such attribute.
std::string_view attribute_of(pugi::xml_node node, std::string_view attribute);

/// Its members throw with the line and column of what is malformed.
class XmlFile {
 public:
  XmlFile(const std::string& label, std::string text);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

  /// Those of an attribute, with blanks between them.
  [[nodiscard]] std::vector<double> numbers(pugi::xml_node node, const char* attribute) const;
  [[nodiscard]] double number(pugi::xml_node node, const char* attribute) const;
  /// A whole number below `count`.
  [[nodiscard]] size_t index(pugi::xml_node node, const char* attribute, size_t count = INT32_MAX) const;
  /// "file:line:column".
  [[nodiscard]] std::string location(pugi::xml_node node) const;
  [[noreturn]] void fail_at(pugi::xml_node node, std::string_view cause) const;

 private:
  /// Takes one off the front of `text`.
  double take_number(pugi::xml_node node, const char* attribute, std::string_view& text) const;

  std::string text_;
  LineIndex lines_;
  pugi::xml_document document_;
};

}  // namespace kerf
