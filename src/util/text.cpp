#include "util/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "util/fail.hpp"
#include "util/line_index.hpp"

namespace kerf {
namespace {

/// `encoding` is a name of iconv's, and `unit` the bytes of its code unit.
DecodedText decode_bytes(std::string bytes, const char* encoding, size_t unit) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) fail("this system cannot convert {} text", encoding);
  const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);
  DecodedText decoded;
  std::array<char, 1 << 14> block{};
  char* in = bytes.data();
  for (size_t in_left = bytes.size(); in_left > 0;) {
    char* out = block.data();
    size_t out_left = block.size();
    const bool is_bad = iconv(converter.get(), &in, &in_left, &out, &out_left) == SIZE_MAX && errno != E2BIG;
    decoded.text.append(block.data(), out);
    if (!is_bad) continue;
    if (!decoded.first_bad_offset) decoded.first_bad_offset = decoded.text.size();
    decoded.text += "\xEF\xBF\xBD";
    const size_t skipped = std::min(unit, in_left);
    in += skipped;
    in_left -= skipped;
  }
  return decoded;
}

}  // namespace

DecodedText decode_utf8(std::string bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return {std::move(bytes)};
  return decode_bytes(std::move(bytes), "UTF-8", 1);
}

bool has_utf16_mark(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

std::string decode_text(std::string bytes, const std::filesystem::path& file) {
  if (!has_utf16_mark(bytes)) {
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    return bytes;
  }
  auto decoded = decode_bytes(std::move(bytes), "UTF-16", 2);
  if (const auto bad = decoded.first_bad_offset)
    fail("{}: the file starts as UTF-16, but is damaged or cut short here",
         LineIndex(file.string(), decoded.text).location(*bad));
  return std::move(decoded.text);
}

}  // namespace kerf
