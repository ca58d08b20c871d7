// The syntax of PLY: a header that describes elements, and their values as text or in either byte order.
#pragma once

#include <bit>
#include <string>
#include <vector>

#include "io/mesh/text_scanner.hpp"

namespace kerf::meshes {

enum class PlyType { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

struct PlyProperty {
  std::string name;
  PlyType type;
  std::optional<PlyType> count_type;  ///< If it is a list.
};

struct PlyElement {
  std::string name;
  size_t count = 0;
  std::vector<PlyProperty> properties;

  /// The first property that has one of these names, and is or is not a list.
  [[nodiscard]] std::optional<size_t> find(std::initializer_list<std::string_view> names, bool is_list = false) const;
};

/// The values of one item of an element.
struct PlyRow {
  std::vector<double> scalars;             ///< By property.
  std::vector<std::vector<double>> lists;  ///< Likewise.
};

class PlyData {
 public:
  /// Reads the header. `bytes` must outlive this.
  PlyData(const std::filesystem::path& file, std::string_view bytes);

  [[nodiscard]] const std::vector<PlyElement>& elements() const { return elements_; }
  /// Those that MeshLab's "TextureFile" comments name.
  [[nodiscard]] const std::vector<std::string>& textures() const { return textures_; }

  /// What has not been read, and going back there.
  [[nodiscard]] std::string_view rest() const { return text_.rest(); }
  void seek(std::string_view rest) { text_.seek(rest); }

  /// Reads the element's next item, which is its `index`th.
  void read_row(const PlyElement& element, size_t index, PlyRow& row);
  /// Throws unless the rest of the file has room for the element, so that its count can be trusted.
  void require_room(const PlyElement& element) const;

 private:
  void read_header_line(std::string_view keyword);
  [[nodiscard]] PlyType type_named(std::string_view name) const;
  /// Sets `is_cut_short_` and returns 0 at the end of the file.
  double read_value(PlyType type);
  template <class T>
  double read_binary();

  std::string file_;
  TextScanner text_;
  std::optional<std::endian> byte_order_;  ///< None for text.
  bool is_cut_short_ = false;
  std::vector<PlyElement> elements_;
  std::vector<std::string> textures_;
};

}  // namespace kerf::meshes
