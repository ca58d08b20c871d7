#pragma once

#include <string>

namespace kerf {

/// Bytes that are not valid in `encoding`, which is a name of iconv's, are left out.
std::string to_utf8(std::string bytes, const char* encoding);

/// Without its byte order mark, and converted if that says UTF-16.
std::string decode_text(std::string bytes);

}  // namespace kerf
