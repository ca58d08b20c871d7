// The syntax of an ASCII DXF file. Its lines alternate between a group code and a value, and code 0 starts a record.
#pragma once

#include <filesystem>
#include <glm/glm.hpp>
#include <span>
#include <string>
#include <vector>

namespace kerf::drawings {

/// Many codes mean different things in different records. These do not.
enum DxfCode {
  kDxfType = 0,
  kDxfText = 1,
  kDxfName = 2,
  kDxfLayer = 8,
  kDxfPoint = 10,  ///< The x of the first point. That of the next has 11, and a y has 10 more than its x.
  kDxfAngle = 50,
  kDxfFlags = 70,
};

struct DxfGroup {
  int code;
  std::uint32_t line;  ///< Of the value.
  std::string_view value;
};

/// An entity, or the like of a section's start. What is not a number throws, with its line.
struct DxfRecord {
  const std::string* file;
  std::span<const DxfGroup> groups;

  [[nodiscard]] std::string_view type() const { return groups.front().value; }
  /// "file:line".
  [[nodiscard]] std::string location() const;

  /// Empty if there is no such group.
  [[nodiscard]] std::string_view text(int code) const;
  [[nodiscard]] double number(const DxfGroup& group) const;
  [[nodiscard]] double number(int code, double fallback = 0) const;
  /// Of all the groups with that code.
  [[nodiscard]] std::vector<double> numbers(int code) const;
  [[nodiscard]] glm::dvec2 point(int index) const;
  [[nodiscard]] int flags() const { return static_cast<int>(number(kDxfFlags)); }
};

class DxfFile {
 public:
  explicit DxfFile(const std::filesystem::path& file);
  DxfFile(const DxfFile&) = delete;
  DxfFile& operator=(const DxfFile&) = delete;

  [[nodiscard]] std::span<const DxfRecord> records() const { return records_; }
  /// Those within a section such as "ENTITIES"; none if it is missing. Throws if it has no end.
  [[nodiscard]] std::span<const DxfRecord> section(std::string_view name) const;

 private:
  void scan_groups();

  std::string file_, text_;
  std::vector<DxfGroup> groups_;
  std::vector<DxfRecord> records_;
};

}  // namespace kerf::drawings
