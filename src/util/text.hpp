#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace kerf {

struct DecodedText {
  std::string text;                        ///< UTF-8, with U+FFFD for each sequence that is not valid.
  std::optional<size_t> first_bad_offset;  ///< In `text`.
};

DecodedText decode_utf8(std::string bytes);

bool has_utf16_mark(std::string_view bytes);

/// Without its byte order mark, and converted if that says UTF-16. Throws with the place if it then is not.
std::string decode_text(std::string bytes, const std::filesystem::path& file);

}  // namespace kerf
