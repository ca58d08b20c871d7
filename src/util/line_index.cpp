#include "util/line_index.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace kerf {

LineIndex::LineIndex(std::string file, std::string_view text)
    : file_(std::make_shared<const std::string>(std::move(file))) {
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1))
    line_starts_.push_back(end + 1);
}

SourceSpan LineIndex::span(size_t first, size_t last) const {
  const auto locate = [&](size_t offset) {
    const auto next = std::ranges::upper_bound(line_starts_, offset);
    return std::pair<std::uint32_t, std::uint32_t>(next - line_starts_.begin(), offset - next[-1] + 1);
  };
  const auto [line, column] = locate(first);
  const auto [end_line, end_column] = locate(last);
  return {file_, line, column, end_line, end_column};
}

std::string to_string(const SourceSpan& span) {
  return span.file ? fmt::format("{}:{}:{}", *span.file, span.line, span.column) : "";
}

}  // namespace kerf
