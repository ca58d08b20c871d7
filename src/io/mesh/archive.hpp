// A zip archive of parts, most of them XML: the container of 3MF and AMF files.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "io/xml.hpp"

struct zip;

namespace kerf::meshes {

class Archive {
 public:
  /// `kind` is for messages, as in "a 3MF file".
  Archive(const std::filesystem::path& file, std::string_view kind);

  [[nodiscard]] bool has(const std::string& part) const { return find(part) >= 0; }
  /// Throws if the part is missing or damaged, or if all that has been read is past the limit.
  std::string read(const std::string& part);
  std::unique_ptr<XmlFile> read_xml(const std::string& part);
  [[nodiscard]] std::vector<std::string> part_names() const;

 private:
  [[nodiscard]] std::int64_t find(const std::string& part) const;

  std::string file_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  size_t bytes_read_ = 0;
};

}  // namespace kerf::meshes
