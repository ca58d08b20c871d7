#include "util/text.hpp"

#include <iconv.h>

#include <memory>

#include "util/fail.hpp"

namespace kerf {

std::string to_utf8(std::string bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8//IGNORE", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) fail("this system cannot convert {} text", encoding);
  const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);
  std::string text(bytes.size() + bytes.size() / 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  text.resize(text.size() - out_left);
  return text;
}

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return to_utf8(std::move(bytes), "UTF-16");
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

}  // namespace kerf
