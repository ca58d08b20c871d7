// A glTF file: its JSON, and the bytes that this refers to.
#pragma once

#include <map>

#include "io/json/value.hpp"
#include "io/mesh/source.hpp"

namespace kerf::meshes {

class GltfDocument {
 public:
  /// Reads `.gltf` or `.glb`, whichever the bytes are. Version 1 is converted to version 2.
  explicit GltfDocument(const Source& source);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] JsonValue root() const { return json_->root(); }

  /// A list at the top level, such as "nodes". It is empty if it is missing.
  const std::vector<JsonValue>& all(const std::string& kind);
  /// Throws unless `reference` is an index into that list.
  size_t index(const std::string& kind, const JsonValue& reference);
  const JsonValue& at(const std::string& kind, const JsonValue& reference) { return all(kind)[index(kind, reference)]; }

  /// The bytes of a buffer view, decompressed. They last as long as the document.
  std::string_view view(const JsonValue& reference);
  /// Of a data URI, or of the file that a relative one names.
  [[nodiscard]] std::string read_uri(const JsonValue& uri) const;

  /// Call it before taking memory that the file's size does not bound. Throws past `limits::kArchiveBytes` in all.
  void count_unpacked(size_t bytes, const JsonValue& cause);

 private:
  std::string_view split_glb();
  std::string_view buffer(const JsonValue& reference);
  /// `range` has a buffer, an offset and a length.
  std::string_view slice(const JsonValue& range);
  std::string decode_meshopt(const JsonValue& compressed);

  const Source& source_;
  std::string file_bytes_;
  std::optional<std::string_view> binary_chunk_;
  std::optional<JsonFile> json_;
  std::map<std::string, std::vector<JsonValue>> lists_;
  std::map<size_t, std::string> buffers_, decoded_views_;
  size_t unpacked_bytes_ = 0;
};

/// A whole number that is not negative.
size_t whole_number(const JsonValue& value);
size_t whole_number(const JsonValue& object, const std::string& key, size_t otherwise);

/// Any finite number, since files use the largest float for "no limit".
double any_number(const JsonValue& value);
double any_number(const JsonValue& object, const std::string& key, double otherwise);

/// A list of as many numbers as `otherwise` has.
template <glm::length_t kSize>
glm::vec<kSize, double> numbers_of(const JsonValue& object, const std::string& key, glm::vec<kSize, double> otherwise) {
  if (const auto list = object.find(key)) {
    const auto items = list->items(kSize);
    for (glm::length_t i = 0; i < kSize; ++i) otherwise[i] = any_number(items[i]);
  }
  return otherwise;
}

/// Empty if the key is missing.
std::vector<JsonValue> list_of(const JsonValue& object, const std::string& key);
std::string name_in(const JsonValue& object);
std::optional<JsonValue> extension_in(const JsonValue& object, const std::string& name);

}  // namespace kerf::meshes
