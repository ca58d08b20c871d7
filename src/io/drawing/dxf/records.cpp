#include "io/drawing/dxf/records.hpp"

#include <algorithm>
#include <charconv>

#include "io/mesh/text_scanner.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kerf::drawings {

std::string DxfRecord::location() const { return fmt::format("{}:{}", *file, groups.front().line); }

std::string_view DxfRecord::text(int code) const {
  const auto found = std::ranges::find(groups, code, &DxfGroup::code);
  return found == groups.end() ? "" : found->value;
}

double DxfRecord::number(const DxfGroup& group) const {
  const auto value = meshes::parse_number(group.value);
  if (!value || !(std::abs(*value) <= limits::kMagnitude))
    fail("{}:{}: expected a number within {:g}, found \"{:.40}\"", *file, group.line, limits::kMagnitude, group.value);
  return *value;
}

double DxfRecord::number(int code, double fallback) const {
  const auto found = std::ranges::find(groups, code, &DxfGroup::code);
  return found == groups.end() ? fallback : number(*found);
}

std::vector<double> DxfRecord::numbers(int code) const {
  std::vector<double> all;
  for (const auto& group : groups) {
    if (group.code == code) all.push_back(number(group));
  }
  return all;
}

glm::dvec2 DxfRecord::point(int index) const { return {number(kDxfPoint + index), number(kDxfPoint + 10 + index)}; }

DxfFile::DxfFile(const std::filesystem::path& file)
    : file_(file.string()), text_(decode_text(read_file(file, limits::kSceneFileBytes), file)) {
  if (text_.starts_with("AutoCAD Binary DXF") || text_.starts_with("AC10"))
    fail("{}: it is a {} file; save it as ASCII DXF", file_, text_[1] == 'C' ? "DWG" : "binary DXF");
  scan_groups();
  const auto is_start = [](const DxfGroup& group) { return group.code == kDxfType; };
  for (auto start = std::ranges::find_if(groups_, is_start); start != groups_.end();) {
    const auto end = std::find_if(start + 1, groups_.end(), is_start);
    records_.push_back({&file_, {start, end}});
    start = end;
  }
  if (std::ranges::count(records_, "SECTION", &DxfRecord::type) == 0)
    fail("{}: not a DXF file: it has no section", file_);
}

void DxfFile::scan_groups() {
  meshes::TextScanner scanner(file_, text_);
  std::uint32_t line = 0;
  const auto next_line = [&] {
    const auto text = scanner.rest_of_line();
    const auto rest = scanner.rest();
    scanner.seek(rest.substr(std::min<size_t>(rest.size(), rest.starts_with("\r\n") ? 2 : 1)));
    ++line;
    return text;
  };
  while (!scanner.at_end()) {
    const auto digits = next_line();
    if (digits.empty()) continue;
    int code = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code);
    if (error != std::errc() || end != digits.end())
      fail("{}:{}: not a DXF file, or damaged: expected a group code, found \"{:.40}\"", file_, line, digits);
    const auto value = next_line();
    if (code == kDxfType && value == "EOF") return;
    groups_.push_back({code, line, value});
  }
}

std::span<const DxfRecord> DxfFile::section(std::string_view name) const {
  const auto start = std::ranges::find_if(
      records_, [&](const DxfRecord& each) { return each.type() == "SECTION" && each.text(kDxfName) == name; });
  if (start == records_.end()) return {};
  const auto end = std::ranges::find(start, records_.end(), "ENDSEC", &DxfRecord::type);
  if (end == records_.end()) fail("{}: the file is cut short within {}", records_.back().location(), name);
  return {start + 1, end};
}

}  // namespace kerf::drawings
