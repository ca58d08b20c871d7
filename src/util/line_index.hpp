#pragma once

#include <string_view>
#include <vector>

#include "kerf/node.hpp"

namespace kerf {

/// Turns offsets in a text into lines and columns.
class LineIndex {
 public:
  LineIndex(std::string file, std::string_view text);

  [[nodiscard]] SourceSpan span(size_t first, size_t last) const;
  /// "file:line:column".
  [[nodiscard]] std::string location(size_t offset) const { return to_string(span(offset, offset)); }

 private:
  std::shared_ptr<const std::string> file_;
  std::vector<size_t> line_starts_{0};
};

}  // namespace kerf
