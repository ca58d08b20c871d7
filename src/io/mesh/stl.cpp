#include "io/mesh/stl.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "io/mesh/model_builder.hpp"
#include "io/mesh/text_scanner.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kerf::meshes {
namespace {

constexpr size_t kStlHeader = 84;
constexpr size_t kStlRecord = 50;

/// A record's last two bytes may hold three channels of five bits. Materialise writes "COLOR=" and the part's color in
/// the header, puts red lowest, and sets the top bit of a face that has no color of its own. VisCAM, SolidView and
/// MeshLab put blue lowest, and set the top bit of a face that has one.
std::optional<MaterialId> paint_stl(const Source& source, std::string_view header,
                                    const std::vector<std::uint16_t>& attributes, Mesh& mesh) {
  constexpr std::string_view kMark = "COLOR=";
  const size_t mark = header.find(kMark);
  const bool is_materialise = mark < kStlHeader - kMark.size() - 4;
  const auto is_own = [&](std::uint16_t bits) { return (bits >> 15 != 0) != is_materialise; };
  // Some programs write that header and leave the records zero, and others never clear the bytes.
  const bool is_uniform = std::ranges::count(attributes, attributes.front()) == std::ssize(attributes);
  if (is_uniform && (!is_materialise || attributes.front() == 0)) return std::nullopt;
  if (!is_materialise && std::ranges::none_of(attributes, is_own)) return std::nullopt;

  glm::u8vec3 whole(255);
  if (is_materialise) std::memcpy(&whole, &header[mark + kMark.size()], sizeof whole);
  std::vector<glm::vec4> palette(1 << 15);
  for (size_t bits = 0; bits < palette.size(); ++bits) {
    const auto color = glm::vec3(bits & 31, bits >> 5 & 31, bits >> 10) / 31.0F;
    palette[bits] = linear_color(is_materialise ? color : glm::vec3(color.b, color.g, color.r));
  }
  const auto inherited = linear_color(glm::vec3(whole) / 255.0F);
  mesh.colors.reserve(mesh.corners.size());
  for (const auto bits : attributes)
    mesh.colors.insert(mesh.colors.end(), 3, is_own(bits) ? palette[bits % palette.size()] : inherited);
  Material material;
  use_colors(mesh, material);
  return source.scene.add_material(material);
}

/// A block at a time, so that the file is never in memory as a whole.
NodePtr read_binary_stl(const Source& source, std::ifstream& stream, std::string_view header, size_t count) {
  constexpr size_t kBlock = 4096;
  ModelBuilder builder(source);
  const auto mesh = builder.new_mesh(count);
  std::vector<char> block(kBlock * kStlRecord);
  std::vector<std::uint16_t> attributes;
  for (size_t first = 0; first < count; first += kBlock) {
    const size_t records = std::min(kBlock, count - first);
    if (!stream.read(block.data(), static_cast<std::streamsize>(records * kStlRecord)))
      fail("{}: cannot read triangle {}", source.file.string(), first + 1);
    for (size_t i = 0; i < records; ++i) {
      const char* record = &block[i * kStlRecord];
      std::array<glm::vec3, 3> corners{};
      std::memcpy(corners.data(), record + sizeof(glm::vec3), sizeof corners);
      if (builder.add_triangle(*mesh, {corners[0], corners[1], corners[2]}))
        std::memcpy(&attributes.emplace_back(), record + kStlRecord - 2, 2);
    }
  }
  if (!attributes.empty())
    builder.place(make_node({.shape = mesh, .material = paint_stl(source, header, attributes, *mesh)}));
  return builder.finish();
}

/// The rest of the line, unless the whole file is one.
std::string read_solid_name(TextScanner& text) {
  std::string words;
  for (auto before = text.rest();; before = text.rest()) {
    const auto word = text.word_on_line();
    if (word.empty() || is_keyword(word, "facet") || is_keyword(word, "endsolid")) {
      text.seek(before);
      return words;
    }
    words.append(words.empty() ? "" : " ").append(word);
  }
}

glm::dvec3 read_stl_vertex(TextScanner& text) {
  glm::dvec3 vertex;
  for (int axis = 0; axis < 3; ++axis) {
    const auto word = text.word();
    if (word.empty()) text.fail_here("not an STL file, or cut short: it ends within a vertex");
    vertex[axis] = text.number(word);
  }
  return vertex;
}

/// Only the vertices and the ends of loops and solids count.
NodePtr read_text_stl(const Source& source) {
  const auto contents = decode_text(read_file(source.file), source.file);
  TextScanner text(source.file, contents);
  ModelBuilder builder(source);
  auto mesh = builder.new_mesh();
  std::string name;
  Vertices loop;
  std::vector<std::uint32_t> face;
  bool is_complete = false;
  for (auto word = text.word(); !word.empty(); word = text.word()) {
    if (is_keyword(word, "vertex")) {
      is_complete = false;
      face.push_back(face.size());
      loop.positions.push_back(read_stl_vertex(text));
    } else if (is_keyword(word, "endloop") || is_keyword(word, "endfacet") || is_keyword(word, "endsolid")) {
      is_complete = is_keyword(word, "endsolid");
      if (is_complete) read_solid_name(text);
      if (face.empty()) continue;
      if (face.size() < 3) text.fail_here("a facet has fewer than three vertices");
      for (const auto& corners : builder.triangulate(loop.positions, face)) builder.add_triangle(*mesh, loop, corners);
      face.clear();
      loop.positions.clear();
    } else if (is_keyword(word, "solid")) {
      builder.place(make_node({.shape = std::exchange(mesh, builder.new_mesh()), .name = name}));
      name = read_solid_name(text);
    } else if (word.starts_with('#')) {
      text.rest_of_line();
    }
  }
  if (!is_complete) text.fail_here("not an STL file, or cut short: \"endsolid\" is missing");
  builder.place(make_node({.shape = mesh, .name = name}));
  return builder.finish();
}

}  // namespace

/// A binary file may start with "solid" too, but it has the size that its header claims, or at least a zero byte there.
NodePtr read_stl(const Source& source) {
  const size_t size = std::filesystem::file_size(source.file);
  const auto name = source.file.string();
  std::ifstream stream(source.file, std::ios::binary);
  std::string header(std::min(size, kStlHeader), '\0');
  stream.read(header.data(), std::ssize(header));
  std::uint32_t count = 0;
  if (size >= kStlHeader) std::memcpy(&count, &header[kStlHeader - sizeof count], sizeof count);

  const bool may_be_text = has_utf16_mark(header) || header.find('\0') == std::string::npos;
  if (size != kStlHeader + count * kStlRecord && may_be_text) return read_text_stl(source);
  if (size < kStlHeader) fail("{}: not an STL file, or cut short: it ends within the header", name);
  const size_t present = (size - kStlHeader) / kStlRecord;
  if (present < count)
    fail("{}: not an STL file, or cut short: it ends after {} of its {} triangles", name, present, count);
  // A program that streams its output may never go back to fill in the count.
  if (count == 0) return read_binary_stl(source, stream, header, present);
  if (present > count)
    source.warn(
        fmt::format("it has room for {} triangles, but its header counts {}; the rest is not read", present, count));
  return read_binary_stl(source, stream, header, count);
}

}  // namespace kerf::meshes
