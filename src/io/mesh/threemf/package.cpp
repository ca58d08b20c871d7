#include "io/mesh/threemf/package.hpp"

#include <zip.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/mesh/uri.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::meshes {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

zip* open_archive(const std::string& file) {
  int code = 0;
  zip* archive = zip_open(file.c_str(), ZIP_RDONLY, &code);
  if (archive != nullptr) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  fail("{}: not a 3MF file, or cut short: {}", file, cause);
}

}  // namespace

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

XmlPart::XmlPart(const std::string& label, std::string text) : text_(std::move(text)), lines_(label, text_) {
  const auto result = document_.load_buffer_inplace(text_.data(), text_.size());
  if (!result) fail("{}: the XML is malformed: {}", lines_.location(result.offset), result.description());
}

double XmlPart::take_number(pugi::xml_node node, const char* attribute, std::string_view& text) const {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || !(std::abs(value) <= INT32_MAX) ||
      (end != text.end() && kBlanks.find(*end) == std::string_view::npos)) {
    fail_at(node, !node.attribute(attribute) ? fmt::format("it lacks {}", attribute)
                                             : fmt::format("{}=\"{:.40}\" is not a number within {:g}", attribute,
                                                           node.attribute(attribute).value(), 1.0 * INT32_MAX));
  }
  text.remove_prefix(end - text.begin());
  return value;
}

std::vector<double> XmlPart::numbers(pugi::xml_node node, const char* attribute) const {
  std::vector<double> all;
  for (std::string_view text = node.attribute(attribute).value();
       text.find_first_not_of(kBlanks) != std::string_view::npos;)
    all.push_back(take_number(node, attribute, text));
  return all;
}

double XmlPart::number(pugi::xml_node node, const char* attribute) const {
  std::string_view text = node.attribute(attribute).value();
  return take_number(node, attribute, text);
}

size_t XmlPart::index(pugi::xml_node node, const char* attribute, size_t count) const {
  const double value = number(node, attribute);
  if (value < 0 || value >= static_cast<double>(count) || value != std::floor(value))
    fail_at(node, fmt::format("{} is {}, but there are {}", attribute, value, count));
  return static_cast<size_t>(value);
}

void XmlPart::fail_at(pugi::xml_node node, std::string_view cause) const {
  fail("{}: {}: {}", lines_.location(std::max<std::ptrdiff_t>(node.offset_debug(), 0)), local_name(node.name()), cause);
}

Package::Package(const std::filesystem::path& file) : file_(file), archive_(open_archive(file_), zip_discard) {}

/// The names of parts start with a slash, and their case does not count. Some writers escape them in the archive too.
std::int64_t Package::find(const std::string& part) const {
  const auto name = part.substr(part.starts_with('/') ? 1 : 0);
  const auto index = zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
  return index >= 0 ? index : zip_name_locate(archive_.get(), unescaped_uri(name).c_str(), ZIP_FL_NOCASE);
}

std::string Package::read(const std::string& part) {
  // Deflate packs at most so many bytes into one.
  constexpr size_t kBestRatio = 1032;
  zip_stat_t entry;
  const auto index = find(part);
  if (index < 0 || zip_stat_index(archive_.get(), index, 0, &entry) != 0)
    fail("{}: the archive has no part {}", file_, part);
  if (entry.size > limits::kArchiveBytes - bytes_read_)
    fail("{}: {}: it claims {} bytes, and the limit for a whole archive is {} MiB", file_, part, entry.size,
         limits::kArchiveBytes >> 20);
  if (entry.size / kBestRatio > std::min<size_t>(entry.comp_size, std::filesystem::file_size(file_)))
    fail("{}: {}: it is damaged: it claims {} bytes", file_, part, entry.size);
  bytes_read_ += entry.size;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(zip_fopen_index(archive_.get(), index, 0), zip_fclose);
  if (!stream) fail("{}: {}: {}", file_, part, zip_strerror(archive_.get()));
  // The checksum is tested at the end of the stream, which takes one more byte to reach.
  std::string bytes(entry.size + 1, '\0');
  if (zip_fread(stream.get(), bytes.data(), bytes.size()) != static_cast<zip_int64_t>(entry.size) ||
      zip_fread(stream.get(), &bytes.back(), 1) != 0)
    fail("{}: {}: it is damaged: its size or its checksum is wrong", file_, part);
  bytes.pop_back();
  return bytes;
}

std::unique_ptr<XmlPart> Package::read_xml(const std::string& part) {
  return std::make_unique<XmlPart>(file_ + ": " + part, read(part));
}

std::string Package::start_part() {
  const auto links = has("/_rels/.rels") ? read_xml("/_rels/.rels") : nullptr;
  for (const auto link : children_named(links ? links->root() : pugi::xml_node(), "Relationship")) {
    if (attribute_of(link, "Type").ends_with("/3dmodel")) return std::string(attribute_of(link, "Target"));
  }
  return "/3D/3dmodel.model";
}

}  // namespace kerf::meshes
