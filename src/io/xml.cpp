#include "io/xml.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "util/fail.hpp"

namespace kerf {

std::string_view local_name(const char* name) {
  const std::string_view whole = name;
  return whole.substr(whole.find(':') + 1);
}

std::vector<pugi::xml_node> children_named(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  std::copy_if(parent.begin(), parent.end(), std::back_inserter(found),
               [&](pugi::xml_node child) { return local_name(child.name()) == name; });
  return found;
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return local_name(child.name()) == name; });
}

pugi::xml_attribute find_attribute(pugi::xml_node node, std::string_view name) {
  return node.find_attribute([&](pugi::xml_attribute each) { return local_name(each.name()) == name; });
}

std::string_view attribute_of(pugi::xml_node node, std::string_view attribute) {
  return find_attribute(node, attribute).value();
}

XmlFile::XmlFile(const std::string& label, std::string text) : text_(std::move(text)), lines_(label, text_) {
  const auto result = document_.load_buffer_inplace(text_.data(), text_.size());
  if (!result) fail("{}: the XML is malformed: {}", lines_.location(result.offset), result.description());
}

double XmlFile::take_number(pugi::xml_node node, const char* attribute, std::string_view& text) const {
  text.remove_prefix(std::min(text.find_first_not_of(kXmlBlanks), text.size()));
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || !(std::abs(value) <= INT32_MAX) ||
      (end != text.end() && kXmlBlanks.find(*end) == std::string_view::npos)) {
    fail_at(node, !node.attribute(attribute) ? fmt::format("it lacks {}", attribute)
                                             : fmt::format("{}=\"{:.40}\" is not a number within {:g}", attribute,
                                                           node.attribute(attribute).value(), 1.0 * INT32_MAX));
  }
  text.remove_prefix(end - text.begin());
  return value;
}

std::vector<double> XmlFile::numbers(pugi::xml_node node, const char* attribute) const {
  std::vector<double> all;
  for (std::string_view text = node.attribute(attribute).value();
       text.find_first_not_of(kXmlBlanks) != std::string_view::npos;)
    all.push_back(take_number(node, attribute, text));
  return all;
}

double XmlFile::number(pugi::xml_node node, const char* attribute) const {
  std::string_view text = node.attribute(attribute).value();
  return take_number(node, attribute, text);
}

size_t XmlFile::index(pugi::xml_node node, const char* attribute, size_t count) const {
  const double value = number(node, attribute);
  if (value < 0 || value >= static_cast<double>(count) || value != std::floor(value))
    fail_at(node, fmt::format("{} is {}, but there are {}", attribute, value, count));
  return static_cast<size_t>(value);
}

std::string XmlFile::location(pugi::xml_node node) const {
  return lines_.location(std::max<std::ptrdiff_t>(node.offset_debug(), 0));
}

void XmlFile::fail_at(pugi::xml_node node, std::string_view cause) const {
  fail("{}: {}: {}", location(node), local_name(node.name()), cause);
}

}  // namespace kerf
