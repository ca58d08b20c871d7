#pragma once

#include <charconv>
#include <string>

namespace kerf::meshes {

/// With each "%xx" replaced by its byte.
inline std::string unescaped_uri(std::string uri) {
  for (size_t at = uri.find('%'); at != std::string::npos && at + 2 < uri.size(); at = uri.find('%', at + 1)) {
    unsigned char byte = 0;
    const char* digits = &uri[at + 1];
    if (std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) uri.replace(at, 3, 1, static_cast<char>(byte));
  }
  return uri;
}

}  // namespace kerf::meshes
