#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "support/shapes.hpp"

namespace kerf::test {

/// How often to damage each file. KERF_MUTATIONS sets that.
inline int mutation_rounds(int usual) {
  const char* asked = std::getenv("KERF_MUTATIONS");
  return asked != nullptr ? std::stoi(asked) : usual;
}

/// Makes one small change.
inline void mutate(std::string& bytes, Dice& dice) {
  static const std::vector<std::string> words{"-1", "0",  "7",    "4294967295",      "1e39", "nan", "\n", " ", "/",
                                              "[]", "{}", "null", "\xFF\xFF\xFF\x7F"};
  const auto& word = words[dice.below(static_cast<int>(words.size()))];
  const size_t at = dice.below(static_cast<int>(bytes.size()));
  const size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size() - 1);
  switch (dice.below(6)) {
    case 0: bytes[at] = static_cast<char>(dice.below(256)); break;
    case 1: bytes.replace(at, word.size(), word); break;
    case 2: bytes.erase(at + 1, dice.below(20)); break;
    case 3: bytes.replace(digit, 1, word); break;
    default: bytes[digit] = static_cast<char>('0' + dice.below(10));
  }
}

}  // namespace kerf::test
