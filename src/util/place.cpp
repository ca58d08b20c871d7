#include "util/place.hpp"

#include <algorithm>
#include <cstdio>

namespace kerf {

PlacedText split_place(const std::string& message) {
  const size_t end = std::min(message.find(": "), message.find('\n'));
  for (size_t colon = message.find(':'); colon < end; colon = message.find(':', colon + 1)) {
    SourceSpan place;
    int length = 0;
    if (std::sscanf(&message[colon], ":%9u:%9u:%n", &place.line, &place.column, &length) != 2 ||
        colon + length != end + 1 || end + 2 > message.size())
      continue;
    place.file = std::make_shared<std::string>(message, 0, colon);
    return {place, message.substr(end + 2)};
  }
  return {.text = message};
}

TracedError split_error(const std::string& message) {
  constexpr std::string_view kIndent = "\n  ", kAt = ", at ";
  size_t end = message.find(kIndent);
  TracedError error{split_place(message.substr(0, end))};
  while (end != std::string::npos) {
    const size_t start = end + kIndent.size();
    end = message.find(kIndent, start);
    const auto line = message.substr(start, end - start);
    auto& note = error.notes.emplace_back(split_place(line));
    if (const size_t at = line.find(kAt); !note.place.file && at != std::string::npos) {
      if (auto call = split_place(line.substr(at + kAt.size()) + ": " + line.substr(0, at)); call.place.file)
        note = call;
    }
  }
  return error;
}

}  // namespace kerf
