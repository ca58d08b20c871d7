#include "io/mesh/obj/statements.hpp"

#include <algorithm>
#include <charconv>

#include "util/fail.hpp"

namespace kerf::meshes {
namespace {

class ObjParser {
 public:
  ObjParser(const Source& source, TextScanner& text) : source_(source), text_(text) {}

  ObjContents run() {
    for (auto keyword = text_.word(); !keyword.empty(); keyword = text_.word()) {
      throw_if_stopped(source_.options.stop);
      in_comment_ = false;
      read_statement(keyword);
      text_.rest_of_line();
    }
    if (!contents_.colors.empty()) contents_.colors.resize(contents_.positions.size(), glm::vec3(1));
    return std::move(contents_);
  }

 private:
  void read_statement(std::string_view keyword) {
    const auto is = [&](std::string_view name) { return is_keyword(keyword, name); };
    if (is("v")) return read_position();
    if (is("f") || is("fo")) return read_face(keyword.data());
    if (is("vt")) return void(contents_.uvs.emplace_back(read_vector()));
    if (is("vn")) return contents_.normals.push_back(read_vector());
    if (is("o") || is("g") || is("usemtl")) {
      (is("o") ? object_ : is("g") ? group_ : material_) = text_.rest_of_line();
      if (is("o")) group_.clear();
      if (is("o")) part_indices_.clear();
      part_.reset();
    } else if (is("s")) {
      const auto group = argument();
      smoothing_group_ = is_keyword(group, "on") ? 1 : 0;
      std::from_chars(group.begin(), group.end(), smoothing_group_);
    } else if (is("mtllib")) {
      contents_.libraries.emplace_back(text_.rest_of_line());
    } else if (is("l") || is("p") || is("curv")) {
      ++contents_.points_and_lines;
    } else if (is("surf")) {
      source_.warn("its free-form surfaces are not drawn; export them as polygons");
    }
  }

  /// Empty at the end of the line, and in a comment.
  std::string_view argument() {
    if (in_comment_) return {};
    const auto word = text_.word_on_line();
    const auto* comment = std::ranges::find(word, '#');
    in_comment_ = comment != word.end();
    return {word.begin(), comment};
  }

  /// Returns how many numbers came before the end or any other word.
  size_t read_numbers() {
    size_t count = 0;
    for (; count < numbers_.size(); ++count) {
      const auto word = argument();
      const auto number = word.empty() ? std::nullopt : parse_number(word);
      if (!number) break;
      numbers_[count] = *number;
    }
    return count;
  }

  /// What is missing is zero. Exporters write NaN in many spellings for the normal of a degenerate face.
  glm::vec3 read_vector() {
    numbers_ = {};
    read_numbers();
    return {numbers_[0], numbers_[1], numbers_[2]};
  }

  /// A fourth number alone is a weight, which only curves use. Three more are a color.
  void read_position() {
    const auto start = text_.rest();
    const size_t count = read_numbers();
    if (count < 3) {
      text_.seek(start);
      contents_.unreadable.emplace(contents_.positions.size(), text_.rest_of_line());
    }
    if (count == numbers_.size()) {
      contents_.colors.resize(contents_.positions.size(), glm::vec3(1));
      contents_.colors.emplace_back(numbers_[3], numbers_[4], numbers_[5]);
    }
    contents_.positions.emplace_back(numbers_[0], numbers_[1], numbers_[2]);
  }

  /// Takes one index and its slash from the front of `rest`. A negative one counts back from `count`.
  std::uint32_t take_index(std::string_view& rest, size_t count) const {
    if (rest.starts_with('+')) rest.remove_prefix(1);
    std::int64_t index = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), index);
    if (end != rest.end() && *end != '/') text_.fail_here(fmt::format("expected an index, found \"{:.40}\"", rest));
    rest = {end == rest.end() ? end : end + 1, rest.end()};
    if (index == 0) return ObjContents::kNone;
    const auto from_zero = index > 0 ? index - 1 : index + static_cast<std::int64_t>(count);
    if (from_zero < 0 || from_zero >= ObjContents::kNone)
      text_.fail_here(fmt::format("the face has the index {}, but there are only {}", index, count));
    return static_cast<std::uint32_t>(from_zero);
  }

  void read_face(const char* statement) {
    if (!part_) {
      const auto& name = group_.empty() || (group_ == "default" && !object_.empty()) ? object_ : group_;
      const auto [known, is_new] = part_indices_.try_emplace({name, material_}, contents_.parts.size());
      if (is_new) contents_.parts.push_back({name, material_});
      part_ = known->second;
      // A large file is usually one part. Memory that is reserved and never touched costs nothing.
      if (is_new && part_ == 0) {
        contents_.parts[0].faces.reserve(text_.rest().size() / 20);
        contents_.parts[0].corners.reserve(text_.rest().size() / 6);
      }
    }
    auto& part = contents_.parts[*part_];
    std::uint32_t size = 0;
    for (auto word = argument(); !word.empty(); word = argument(), ++size) {
      part.corners.push_back({take_index(word, contents_.positions.size()), take_index(word, contents_.uvs.size()),
                              take_index(word, contents_.normals.size())});
      if (part.corners.back().position == ObjContents::kNone) text_.fail_here("vertices are numbered from 1");
    }
    if (size > 0) part.faces.push_back({statement, size, smoothing_group_});
  }

  const Source& source_;
  TextScanner& text_;
  ObjContents contents_;
  std::array<double, 6> numbers_{};
  bool in_comment_ = false;
  std::string object_, group_, material_;
  std::uint32_t smoothing_group_ = 0;
  std::optional<size_t> part_;
  std::map<std::pair<std::string, std::string>, size_t> part_indices_;  ///< Of the current object.
};

}  // namespace

void join_continued_lines(std::string& text) {
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 1)) {
    const size_t end = text.find_first_not_of(" \t", at + 1);
    if (end != std::string::npos && text[end] != '\n' && text[end] != '\r') continue;
    // A comment may end with a folder's name.
    size_t start = at;
    while (start > 0 && std::string_view("\n\r\v#").find(text[start - 1]) == std::string_view::npos) --start;
    if (start > 0 && text[start - 1] == '#') continue;
    text[at] = ' ';
    if (end == std::string::npos) return;
    if (text.compare(end, 2, "\r\n") == 0) text[end + 1] = ' ';
    text[end] = TextScanner::kJoinedLine;
  }
}

ObjContents read_obj_statements(const Source& source, TextScanner& text) { return ObjParser(source, text).run(); }

}  // namespace kerf::meshes
