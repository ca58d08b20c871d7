// The container of a 3MF file: a zip archive of parts, most of them XML.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <pugixml.hpp>
#include <vector>

#include "util/line_index.hpp"

struct zip;

namespace kerf::meshes {

/// Prefixes are ignored: the extensions that kerf reads share no name.
std::string_view local_name(const char* name);
std::vector<pugi::xml_node> children_named(pugi::xml_node parent, std::string_view name);
pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);
pugi::xml_attribute find_attribute(pugi::xml_node node, std::string_view name);
/// Empty if there is no such attribute.
std::string_view attribute_of(pugi::xml_node node, std::string_view attribute);

/// Its members throw with the line and column of what is malformed.
class XmlPart {
 public:
  XmlPart(const std::string& label, std::string text);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

  /// Those of an attribute, with blanks between them.
  [[nodiscard]] std::vector<double> numbers(pugi::xml_node node, const char* attribute) const;
  [[nodiscard]] double number(pugi::xml_node node, const char* attribute) const;
  /// A whole number below `count`.
  [[nodiscard]] size_t index(pugi::xml_node node, const char* attribute, size_t count = INT32_MAX) const;
  [[noreturn]] void fail_at(pugi::xml_node node, std::string_view cause) const;

 private:
  /// Takes one off the front of `text`.
  double take_number(pugi::xml_node node, const char* attribute, std::string_view& text) const;

  std::string text_;
  LineIndex lines_;
  pugi::xml_document document_;
};

class Package {
 public:
  explicit Package(const std::filesystem::path& file);

  [[nodiscard]] bool has(const std::string& part) const { return find(part) >= 0; }
  /// Throws if the part is missing or damaged, or if all that has been read is past the limit.
  std::string read(const std::string& part);
  std::unique_ptr<XmlPart> read_xml(const std::string& part);

  /// The name of the root model part.
  std::string start_part();

 private:
  [[nodiscard]] std::int64_t find(const std::string& part) const;

  std::string file_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  size_t bytes_read_ = 0;
};

}  // namespace kerf::meshes
