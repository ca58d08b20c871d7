#pragma once

#include <concepts>
#include <string>
#include <vector>

namespace kerf {

/// What the user is told: a warning or an error, or what a model has echoed.
struct Message {
  /// A text alone is a warning.
  template <std::convertible_to<std::string> Text>
  Message(Text line, bool echoes = false) : text(std::move(line)), is_echo(echoes) {}

  static Message error(std::string line) {
    Message message(std::move(line));
    message.is_error = true;
    return message;
  }

  std::string text;  ///< With its place.
  bool is_echo;
  bool is_error = false;  ///< Something that the user asked for has not happened.
  bool is_note = false;   ///< Nothing is wrong with the result, so `--hardwarnings` lets it pass.

  auto operator<=>(const Message&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

using Messages = std::vector<Message>;

inline std::vector<std::string> texts_of(const Messages& messages) {
  std::vector<std::string> texts;
  texts.reserve(messages.size());
  for (const auto& message : messages) texts.push_back(message.text);
  return texts;
}

}  // namespace kerf
