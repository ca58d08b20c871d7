#pragma once

#include <functional>
#include <glm/glm.hpp>
#include <memory>
#include <string>
#include <vector>

#include "util/process.hpp"

namespace kerf::test {

/// An X server of 1000x700 pixels for this test alone. Programs that are started after it appear on it.
class Desktop {
 public:
  Desktop();
  ~Desktop();

  /// Runs xdotool with these words, which are split at spaces.
  static void act(const std::string& words);

  /// Each of these waits until the screen has answered.
  static void press(const std::string& keys);
  /// The window is suspended until the keys are up again.
  static void press_in_a_slow_frame(const std::string& keys);
  static void click(int x, int y);
  static void drag(glm::ivec2 from, glm::ivec2 to);
  /// Into the field that has the focus, and then Enter.
  static void enter(const std::string& text);
  /// Over the number at that place.
  static void enter_at(int x, int y, const std::string& text);

  /// Drops a file on the window that has the focus, as a file manager would.
  static void drop(const std::filesystem::path& file);

  [[nodiscard]] static std::string title();
  [[nodiscard]] static glm::ivec3 pixel(int x, int y);

  /// How many pixels of the screen pass a test, given their RGB.
  [[nodiscard]] static int count_pixels(const std::function<bool(glm::ivec3)>& passes);

  /// Waits until the screen has not changed for that long.
  static void settle(double milliseconds = 1000);

 private:
  Process server_;
};

/// How many pixels of the screen are bright in one channel, and black in the others.
int pure_pixels(int channel);
inline int red() { return pure_pixels(0); }
inline int green() { return pure_pixels(1); }
inline int blue() { return pure_pixels(2); }

/// How many have the color of the selection's outline.
int highlighted();
/// Whether a warning or an error shows.
bool complains();

}  // namespace kerf::test
