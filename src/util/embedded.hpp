#pragma once

#include <string_view>

namespace kerf {

/// A file that the build put into the binary, by its path in the source tree; empty if there is none.
std::string_view embedded_file(std::string_view path);

}  // namespace kerf
