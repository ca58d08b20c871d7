#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace kerf {

/// Returns the text of a kernel file by its name, or nothing if there is none.
using SourceReader = std::function<std::string(const std::string& name)>;

/// From that folder, or with none from the binary.
SourceReader kernels_in(const std::filesystem::path& folder);

/// Joins `entry` and all that it includes into one text, each file once. `#line` directives make the compiler report
/// errors by the file and line that they were written in.
std::string assemble_source(const std::string& entry, const SourceReader& read);

/// NVIDIA's compiler ignores those directives, and reports `<kernel>:LINE`. This turns each into its file and line.
std::string with_source_locations(const std::string& log, const std::string& source);

}  // namespace kerf
