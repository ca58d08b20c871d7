#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace kerf {

/// Names a node of a session's scene. It survives edits and reloads, and is never given to another node.
using NodeId = std::uint32_t;

/// The text that a node was read from. Lines and columns count from 1, and the end is the last character.
struct SourceSpan {
  std::shared_ptr<const std::string> file;  ///< Null if no file holds the node.
  std::uint32_t line = 0, column = 0, end_line = 0, end_column = 0;
};

/// A node by its name, or by what its OpenSCAD statement calls, and where it was written.
struct SourceCall {
  std::string name;
  SourceSpan span;
};

/// "file:line:column", or nothing.
std::string to_string(const SourceSpan& span);

}  // namespace kerf
