#pragma once

#include <functional>
#include <glm/glm.hpp>
#include <string>
#include <vector>

#include "base/process.hpp"

namespace kerf::test {

/// An X server of 1000x700 pixels for this test alone. Programs that are started after it appear on it.
class Desktop {
 public:
  Desktop();
  ~Desktop();

  /// Runs xdotool with these words, which are split at spaces.
  static void act(const std::string& words);

  /// How many pixels of the screen pass a test, given their RGB.
  [[nodiscard]] static int count_pixels(const std::function<bool(glm::ivec3)>& passes);

  /// Waits until the screen has not changed for a second.
  static void settle();

 private:
  Process server_;
};

/// Whether the condition comes true within two minutes.
bool eventually(const std::function<bool()>& condition);

}  // namespace kerf::test
