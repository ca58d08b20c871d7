#include "io/mesh/ply/data.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "util/fail.hpp"

namespace kerf::meshes {
namespace {

struct PlyTypeName {
  std::string_view old_name, name;
  size_t bytes;
};
/// In the order of `PlyType`.
constexpr auto kPlyTypes = std::to_array<PlyTypeName>({{"char", "int8", 1},
                                                       {"uchar", "uint8", 1},
                                                       {"short", "int16", 2},
                                                       {"ushort", "uint16", 2},
                                                       {"int", "int32", 4},
                                                       {"uint", "uint32", 4},
                                                       {"long", "int64", 8},
                                                       {"ulong", "uint64", 8},
                                                       {"float", "float32", 4},
                                                       {"double", "float64", 8}});

}  // namespace

std::optional<size_t> PlyElement::find(std::initializer_list<std::string_view> names, bool is_list) const {
  for (size_t i = 0; i < properties.size(); ++i) {
    const auto is_named = [&](std::string_view wanted) { return is_keyword(properties[i].name, wanted); };
    if (properties[i].count_type.has_value() == is_list && std::ranges::any_of(names, is_named)) return i;
  }
  return std::nullopt;
}

PlyData::PlyData(const std::filesystem::path& file, std::string_view bytes) : file_(file.string()), text_(file, bytes) {
  if (!is_keyword(text_.word(), "ply")) text_.fail_here("not a PLY file: it does not start with \"ply\"");
  const bool has_bare_returns = text_.rest().starts_with('\r') && !text_.rest().starts_with("\r\n");
  for (auto keyword = text_.word(); !is_keyword(keyword, "end_header"); keyword = text_.word()) {
    if (keyword.empty()) text_.fail_here("not a PLY file, or cut short: \"end_header\" is missing");
    read_header_line(keyword);
    text_.rest_of_line();
  }
  // Exactly one line break follows, since the first value may start with the same bytes.
  text_.rest_of_line();
  const auto body = text_.rest();
  text_.seek(body.substr(std::min<size_t>(body.starts_with("\r\n") && !has_bare_returns ? 2 : 1, body.size())));
}

void PlyData::read_header_line(std::string_view keyword) {
  const auto first = text_.word_on_line();
  if (is_keyword(keyword, "format")) {
    if (is_keyword(first, "binary_little_endian")) byte_order_ = std::endian::little;
    if (is_keyword(first, "binary_big_endian")) byte_order_ = std::endian::big;
    if (!byte_order_ && !is_keyword(first, "ascii")) text_.fail_here(fmt::format("unknown format \"{:.40}\"", first));
  } else if (is_keyword(keyword, "element")) {
    const double count = text_.number(text_.word_on_line());
    if (!(count >= 0 && count <= UINT32_MAX)) text_.fail_here(fmt::format("an element cannot have {} items", count));
    elements_.push_back({std::string(first), static_cast<size_t>(count)});
  } else if (is_keyword(keyword, "property")) {
    if (elements_.empty()) text_.fail_here("a property comes before any element");
    const auto count_type = is_keyword(first, "list") ? std::optional(type_named(text_.word_on_line())) : std::nullopt;
    const auto type = type_named(count_type ? text_.word_on_line() : first);
    elements_.back().properties.push_back({std::string(text_.word_on_line()), type, count_type});
  } else if (is_keyword(keyword, "comment") && is_keyword(first, "texturefile")) {
    textures_.emplace_back(text_.rest_of_line());
  }
}

PlyType PlyData::type_named(std::string_view name) const {
  for (size_t i = 0; i < kPlyTypes.size(); ++i) {
    if (is_keyword(name, kPlyTypes[i].name) || is_keyword(name, kPlyTypes[i].old_name)) return static_cast<PlyType>(i);
  }
  text_.fail_here(fmt::format("unknown type \"{:.40}\"", name));
}

void PlyData::require_room(const PlyElement& element) const {
  size_t least = 0;
  for (const auto& property : element.properties)
    least += byte_order_ ? kPlyTypes.at(static_cast<size_t>(property.count_type.value_or(property.type))).bytes : 1;
  if (least * element.count > rest().size())
    fail("{}: the file is cut short in {} {} of {}", file_, element.name, rest().size() / least + 1, element.count);
}

template <class T>
double PlyData::read_binary() {
  const auto bytes = text_.rest();
  is_cut_short_ |= bytes.size() < sizeof(T);
  if (is_cut_short_) return 0;
  std::array<char, sizeof(T)> value{};
  std::memcpy(value.data(), bytes.data(), sizeof(T));
  if (byte_order_ != std::endian::native) std::ranges::reverse(value);
  text_.seek(bytes.substr(sizeof(T)));
  return static_cast<double>(std::bit_cast<T>(value));
}

inline double PlyData::read_value(PlyType type) {
  if (!byte_order_) {
    auto word = text_.word();
    for (; word.starts_with('#') || word == "comment"; word = text_.word()) text_.rest_of_line();
    is_cut_short_ |= word.empty();
    return is_cut_short_ ? 0 : text_.number(word);
  }
  switch (type) {
    case PlyType::int8: return read_binary<std::int8_t>();
    case PlyType::uint8: return read_binary<std::uint8_t>();
    case PlyType::int16: return read_binary<std::int16_t>();
    case PlyType::uint16: return read_binary<std::uint16_t>();
    case PlyType::int32: return read_binary<std::int32_t>();
    case PlyType::uint32: return read_binary<std::uint32_t>();
    case PlyType::int64: return read_binary<std::int64_t>();
    case PlyType::uint64: return read_binary<std::uint64_t>();
    case PlyType::float32: return read_binary<float>();
    default: return read_binary<double>();
  }
}

void PlyData::read_row(const PlyElement& element, size_t index, PlyRow& row) {
  row.scalars.resize(element.properties.size());
  row.lists.resize(element.properties.size());
  for (size_t i = 0; i < element.properties.size(); ++i) {
    const auto& property = element.properties[i];
    const double value = row.scalars[i] = read_value(property.count_type.value_or(property.type));
    if (!property.count_type) continue;
    if (!(value >= 0)) fail("{}: {} {}: a list cannot have {} items", file_, element.name, index + 1, value);
    is_cut_short_ |= value > static_cast<double>(rest().size());
    row.lists[i].resize(is_cut_short_ ? 0 : static_cast<size_t>(value));
    for (double& item : row.lists[i]) item = read_value(property.type);
  }
  if (is_cut_short_) fail("{}: the file is cut short in {} {} of {}", file_, element.name, index + 1, element.count);
}

}  // namespace kerf::meshes
