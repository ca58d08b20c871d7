#include "io/mesh/off.hpp"

#include <cmath>

#include "io/mesh/model_builder.hpp"
#include "io/mesh/text_scanner.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kerf::meshes {
namespace {

/// The first word that is no part of a comment.
std::string_view next_record(TextScanner& text) {
  auto word = text.word();
  for (; word.starts_with('#'); word = text.word()) text.rest_of_line();
  if (word.empty()) text.fail_here("not an OFF file, or cut short");
  return word;
}

/// A comment may touch it.
double number_of(const TextScanner& text, std::string_view word) { return text.number(word.substr(0, word.find('#'))); }

std::uint32_t whole_number(const TextScanner& text, std::string_view word, double end = UINT32_MAX) {
  const double value = number_of(text, word);
  if (!(value >= 0 && value < end) || value != std::floor(value))
    text.fail_here(fmt::format("expected a whole number below {:.0f}, not {}", end, word));
  return static_cast<std::uint32_t>(value);
}

}  // namespace

NodePtr read_off(const Source& source) {
  const auto contents = decode_text(read_file(source.file), source.file);
  TextScanner text(source.file, contents);
  auto first = next_record(text);
  // The tag may be missing, have letters before it, or run into the first count.
  if (const size_t tag = first.find("OFF"); tag != std::string_view::npos) first.remove_prefix(tag + 3);
  const size_t vertex_count = whole_number(text, first.empty() ? next_record(text) : first);
  const size_t face_count = whole_number(text, text.word_on_line());
  Vertices vertices;
  while (vertices.positions.size() < vertex_count) {
    text.rest_of_line();
    auto& position = vertices.positions.emplace_back();
    for (int axis = 0; axis < 3; ++axis)
      position[axis] = number_of(text, axis == 0 ? next_record(text) : text.word_on_line());
  }
  ModelBuilder builder(source);
  const auto mesh = builder.new_mesh();
  std::vector<std::uint32_t> face;
  for (size_t i = 0; i < face_count; ++i, face.clear()) {
    throw_if_stopped(source.options.stop);
    text.rest_of_line();
    for (const size_t count = whole_number(text, next_record(text)); face.size() < count;)
      face.push_back(whole_number(text, text.word_on_line(), static_cast<double>(vertex_count)));
    if (face.size() < 3) {
      builder.skip_points_or_lines(1);
      continue;
    }
    for (const auto& corners : builder.triangulate(vertices.positions, face))
      builder.add_triangle(*mesh, vertices, {face[corners[0]], face[corners[1]], face[corners[2]]});
  }
  builder.place(make_node({.shape = mesh}));
  return builder.finish();
}

}  // namespace kerf::meshes
