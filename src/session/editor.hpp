#pragma once

#include <string>
#include <vector>

#include "kerf/node.hpp"

namespace kerf {

/// The command that opens the user's editor at a place. KERF_EDITOR is a command with {file}, {line} and {column} in
/// it. Without that, VISUAL or EDITOR names the editor, and without those the desktop chooses.
std::vector<std::string> editor_command(const SourceSpan& place);

/// The "file:line:column: " that a message starts with. Its file is null if there is none.
SourceSpan place_in(const std::string& message);

}  // namespace kerf
