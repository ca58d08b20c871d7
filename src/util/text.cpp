#include "util/text.hpp"

#include <utf8cpp/utf8.h>

#include <iterator>

#include "util/fail.hpp"
#include "util/line_index.hpp"

namespace kerf {

DecodedText decode_utf8(std::string bytes) {
  const auto bad = utf8::find_invalid(bytes.begin(), bytes.end());
  if (bad == bytes.end()) return {std::move(bytes)};
  DecodedText decoded{.first_bad_offset = bad - bytes.begin()};
  utf8::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(decoded.text));
  return decoded;
}

bool has_utf16_mark(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

std::string decode_text(std::string bytes, const std::filesystem::path& file) {
  if (!has_utf16_mark(bytes)) {
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    return bytes;
  }
  const size_t low = bytes[0] == '\xFF' ? 0 : 1;
  std::u16string units;
  for (size_t at = 2; at + 1 < bytes.size(); at += 2)
    units += static_cast<char16_t>((bytes[at + low] & 0xFF) | bytes[at + 1 - low] << 8);
  // Half a unit is as wrong as half a surrogate pair.
  if (bytes.size() % 2 != 0) units += u'\xD800';
  std::string text;
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  } catch (const utf8::exception&) {
    fail("{}: the file starts as UTF-16, but is damaged or cut short here",
         LineIndex(file.string(), text).location(text.size()));
  }
  return text;
}

}  // namespace kerf
