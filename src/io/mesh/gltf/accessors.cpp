#include "io/mesh/gltf/accessors.hpp"

#include <draco/compression/decode.h>
#include <fmt/core.h>

#include <cstring>
#include <numeric>

namespace kerf::meshes {
namespace {

constexpr const char* kDraco = "KHR_draco_mesh_compression";

/// Calls `visit` with a zero of the type that the object's "componentType" names.
void with_component_type(const JsonValue& object, const auto& visit) {
  switch (whole_number(object["componentType"])) {
    case 5120: return visit(std::int8_t{});
    case 5121: return visit(std::uint8_t{});
    case 5122: return visit(std::int16_t{});
    case 5123: return visit(std::uint16_t{});
    case 5124: return visit(std::int32_t{});
    case 5125: return visit(std::uint32_t{});
    case 5126: return visit(float{});
    default: object["componentType"].fail("unknown component type");
  }
}

size_t width_of(const JsonValue& accessor) {
  const size_t type = accessor["type"].choice("type", {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"});
  return std::array<size_t, 7>{1, 2, 3, 4, 4, 9, 16}.at(type);
}

/// `place` has a buffer view and an offset, and `format` the type of the components.
template <class Value>
std::vector<Value> read_components(GltfDocument& document, const JsonValue& place, const JsonValue& format,
                                   size_t count, size_t width) {
  const auto bytes = document.view(place["bufferView"]);
  const size_t start = whole_number(place, "byteOffset", 0);
  std::vector<Value> values;
  with_component_type(format, [&]<class Stored>(Stored stored) {
    if (std::is_integral_v<Value> && !std::is_integral_v<Stored>) format.fail("indices must be integers");
    const size_t item = width * sizeof stored;
    const size_t stride =
        std::max(whole_number(document.at("bufferViews", place["bufferView"]), "byteStride", 0), item);
    if (count > 0 && (start + item > bytes.size() || count - 1 > (bytes.size() - start - item) / stride))
      place.fail(fmt::format("its {} items do not fit in the {} bytes of its buffer view", count, bytes.size()));
    values.resize(count * width);
    for (size_t i = 0; i < count; ++i) {
      for (size_t k = 0; k < width; ++k) {
        std::memcpy(&stored, &bytes[start + i * stride + k * sizeof stored], sizeof stored);
        values[i * width + k] = static_cast<Value>(+stored);
      }
    }
  });
  return values;
}

template <class Value>
std::vector<Value> read_values(GltfDocument& document, const JsonValue& accessor, size_t width) {
  const size_t count = whole_number(accessor["count"]);
  std::vector<Value> values;
  if (accessor.find("bufferView")) {
    values = read_components<Value>(document, accessor, accessor, count, width);
  } else {
    document.count_unpacked(count * width * sizeof(Value), accessor);
    values.resize(count * width);
  }
  const auto sparse = accessor.find("sparse");
  if (!sparse) return values;
  const size_t changed = whole_number((*sparse)["count"]);
  const auto places = read_components<std::uint32_t>(document, (*sparse)["indices"], (*sparse)["indices"], changed, 1);
  const auto changes = read_components<Value>(document, (*sparse)["values"], accessor, changed, width);
  for (size_t i = 0; i < changed; ++i) {
    if (places[i] >= count) sparse->fail(fmt::format("it changes item {}, but there are {}", places[i], count));
    std::copy_n(&changes[i * width], width, &values[places[i] * width]);
  }
  return values;
}

/// Applies the accessor's "normalized", and checks the count.
Floats finished(Floats floats, const JsonValue& accessor, size_t least_count) {
  if (floats.count() < least_count)
    accessor.fail(fmt::format("it has {} items, but {} are needed", floats.count(), least_count));
  if (const auto normalized = accessor.find("normalized"); !normalized || !normalized->boolean()) return floats;
  with_component_type(accessor, [&]<class Stored>(Stored /*zero*/) {
    if (!std::is_integral_v<Stored>) return;
    for (float& value : floats.values)
      value = std::max(value / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
  });
  return floats;
}

}  // namespace

Floats read_accessor(GltfDocument& document, const JsonValue& reference, size_t least_count) {
  const JsonValue& accessor = document.at("accessors", reference);
  const size_t width = width_of(accessor);
  return finished({width, read_values<float>(document, accessor, width)}, accessor, least_count);
}

PrimitiveArrays::PrimitiveArrays(GltfDocument& document, const JsonValue& primitive)
    : document_(document), primitive_(primitive) {
  const auto compressed = extension_in(primitive, kDraco);
  if (!compressed) return;
  const auto bytes = document.view((*compressed)["bufferView"]);
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  try {
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) compressed->fail("its data is damaged: " + decoded.status().error_msg_string());
    draco_ = std::move(decoded).value();
  } catch (const std::bad_alloc&) {
    compressed->fail("its data is damaged, or too large for this computer's memory");
  } catch (const std::length_error&) {
    compressed->fail("its data is damaged");
  }
}

Floats PrimitiveArrays::attribute(const std::string& name, size_t least_count) const {
  const auto reference = primitive_["attributes"][name];
  const auto id = draco_ ? primitive_["extensions"][kDraco]["attributes"].find(name) : std::nullopt;
  if (!id) return read_accessor(document_, reference, least_count);
  const draco::PointAttribute* stored = draco_->GetAttributeByUniqueId(whole_number(*id));
  if (stored == nullptr || stored->num_components() < 1) id->fail("the compressed data has no such attribute");
  Floats floats{static_cast<size_t>(stored->num_components())};
  document_.count_unpacked(draco_->num_points() * floats.width * sizeof(float), *id);
  floats.values.resize(draco_->num_points() * floats.width);
  for (draco::PointIndex i(0); i < draco_->num_points(); ++i) {
    const auto entry = stored->mapped_index(i);
    if (entry >= stored->size() || !stored->ConvertValue(entry, &floats.values[i.value() * floats.width]))
      id->fail("the compressed attribute is damaged");
  }
  // Draco scales the integers that it knows to be normalized.
  if (stored->normalized() && floats.count() >= least_count) return floats;
  return finished(std::move(floats), document_.at("accessors", reference), least_count);
}

std::vector<std::uint32_t> PrimitiveArrays::indices(size_t vertex_count) const {
  std::vector<std::uint32_t> values;
  if (draco_) {
    for (draco::FaceIndex i(0); i < draco_->num_faces(); ++i) {
      for (const auto& corner : draco_->face(i)) values.push_back(corner.value());
    }
  } else if (const auto reference = primitive_.find("indices")) {
    values = read_values<std::uint32_t>(document_, document_.at("accessors", *reference), 1);
  } else {
    values.resize(vertex_count);
    std::iota(values.begin(), values.end(), 0);
  }
  return values;
}

}  // namespace kerf::meshes
