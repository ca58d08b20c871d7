#include "io/mesh/truncation.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <sstream>
#include <vector>

#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::meshes {
namespace {

void check_stl(const std::string& name, std::string_view bytes) {
  constexpr size_t kHeader = 84;
  constexpr size_t kRecord = 50;
  if (bytes.find('\0') == std::string_view::npos) {
    const auto end = bytes.rfind("endsolid");
    if (end == std::string_view::npos || bytes.find("vertex ", bytes.find('\n', end)) != std::string_view::npos) {
      fail("{}:{}: not an STL file, or cut short: \"endsolid\" is missing", name, std::ranges::count(bytes, '\n') + 1);
    }
    return;
  }
  if (bytes.size() < kHeader) fail("{}: not an STL file, or cut short: it ends within the header", name);
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[kHeader - sizeof count], sizeof count);
  if (const size_t present = (bytes.size() - kHeader) / kRecord; present < count) {
    fail("{}: not an STL file, or cut short: it ends after {} of its {} triangles", name, present, count);
  }
}

struct PlyProperty {
  size_t count_size = 0;  ///< Zero unless it is a list.
  size_t item_size = 0;
};

struct PlyElement {
  std::string name;
  size_t count = 0;
  std::vector<PlyProperty> properties;
};

size_t size_of_type(const std::string& type) {
  static const std::map<std::string, size_t> sizes{{"char", 1},   {"uchar", 1},  {"int8", 1},  {"uint8", 1},
                                                   {"short", 2},  {"ushort", 2}, {"int16", 2}, {"uint16", 2},
                                                   {"double", 8}, {"float64", 8}};
  return sizes.contains(type) ? sizes.at(type) : 4;
}

/// Walks the values of a PLY file without keeping them.
class PlyWalk {
 public:
  PlyWalk(const std::string& name, const std::string& bytes) : name_(name), stream_(bytes) {}

  void run() {
    for (const auto& element : read_header()) {
      for (size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
        for (const auto& property : element.properties) {
          const size_t items = property.count_size == 0 ? 1 : next_value(property.count_size);
          for (size_t item = 0; item < items && stream_; ++item) next_value(property.item_size);
        }
        if (!stream_) fail("{}: the file is cut short in {} {} of {}", name_, element.name, i + 1, element.count);
      }
    }
  }

 private:
  std::vector<PlyElement> read_header() {
    std::vector<PlyElement> elements;
    for (std::string line; std::getline(stream_, line);) {
      std::array<std::string, 4> words;
      std::istringstream(line) >> words[0] >> words[1] >> words[2] >> words[3];
      if (words[0] == "end_header") return elements;
      if (words[0] == "format") format_ = words[1];
      if (words[0] == "element") elements.push_back({words[1], std::strtoull(words[2].c_str(), nullptr, 10), {}});
      if (words[0] == "property" && !elements.empty()) {
        elements.back().properties.push_back(words[1] == "list"
                                                 ? PlyProperty{size_of_type(words[2]), size_of_type(words[3])}
                                                 : PlyProperty{0, size_of_type(words[1])});
      }
    }
    fail("{}: not a PLY file, or cut short: \"end_header\" is missing", name_);
  }

  /// The value, if it is a count.
  size_t next_value(size_t size) {
    if (format_ == "ascii") {
      stream_ >> word_;
      return std::strtoull(word_.c_str(), nullptr, 10);
    }
    size_t value = 0;
    for (size_t i = 0; i < size; ++i) {
      const size_t byte = stream_.get() & 0xFF;
      value = format_ == "binary_big_endian" ? value << 8 | byte : value | byte << 8 * i;
    }
    return value;
  }

  const std::string& name_;
  std::istringstream stream_;
  std::string format_;
  std::string word_;
};

}  // namespace

void require_complete(const std::filesystem::path& file) {
  const auto name = file.string();
  if (std::filesystem::is_empty(file)) fail("{}: the file is empty", name);
  const auto extension = extension_of(file);
  if (extension == ".stl") check_stl(name, read_file(file));
  if (extension == ".ply") PlyWalk(name, read_file(file)).run();
}

}  // namespace kerf::meshes
