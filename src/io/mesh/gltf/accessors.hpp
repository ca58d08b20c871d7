// The typed arrays of a glTF file: strided, quantized, sparse, or compressed with Draco.
#pragma once

#include "io/mesh/gltf/document.hpp"

namespace draco {
class Mesh;
}

namespace kerf::meshes {

/// An accessor's items, in order.
struct Floats {
  size_t width = 1;  ///< The numbers of one item.
  std::vector<float> values;

  [[nodiscard]] size_t count() const { return values.size() / width; }
  /// The item's first four numbers, and those of `padding` where it has fewer.
  [[nodiscard]] glm::vec4 operator()(size_t item, glm::vec4 padding = glm::vec4(0)) const {
    for (size_t i = 0; i < std::min<size_t>(width, 4); ++i) padding[static_cast<int>(i)] = values[item * width + i];
    return padding;
  }
};

/// Throws if it has fewer than `least_count` items.
Floats read_accessor(GltfDocument& document, const JsonValue& reference, size_t least_count = 0);

/// The arrays of one primitive.
class PrimitiveArrays {
 public:
  PrimitiveArrays(GltfDocument& document, const JsonValue& primitive);

  [[nodiscard]] bool is_compressed() const { return draco_ != nullptr; }
  [[nodiscard]] bool has(const std::string& attribute) const {
    return primitive_["attributes"].find(attribute).has_value();
  }
  /// Throws if it has fewer than `least_count` items.
  [[nodiscard]] Floats attribute(const std::string& name, size_t least_count = 0) const;
  /// If the primitive has none, those from 0 to `vertex_count`.
  [[nodiscard]] std::vector<std::uint32_t> indices(size_t vertex_count) const;

 private:
  GltfDocument& document_;
  JsonValue primitive_;
  std::shared_ptr<const draco::Mesh> draco_;
};

}  // namespace kerf::meshes
