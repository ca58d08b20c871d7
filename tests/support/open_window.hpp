#pragma once

#include <nlohmann/json.hpp>

#include "support/desktop.hpp"
#include "support/scratch.hpp"

namespace kerf::test {

/// A window that fills the desktop, has the focus and shows something green.
class OpenWindow {
 public:
  /// `variables` are "NAME=VALUE".
  explicit OpenWindow(const std::vector<std::string>& words, const std::vector<std::string>& variables = {})
      : process_(start_kerf(line(words), variables)) {
    EXPECT_TRUE(eventually(
        [] { return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.g > rgb.r + rgb.b + 30; }) > 5000; }));
    Desktop::act("search --onlyvisible --class kerf windowfocus --sync mousemove 400 560");
    Desktop::settle();
  }

  /// Closes it, and returns what it says of itself.
  nlohmann::json close() {
    Desktop::settle();
    return close_in_motion();
  }
  nlohmann::json close_in_motion() { return summary_of(process_->stop()); }
  nlohmann::json await_end() { return summary_of(process_->wait()); }

 private:
  static Words line(const Words& words) {
    Words all{"view", "--size", "1000x700", "--mode", "preview", "--spp", "1", "--mask", "none", "--json"};
    all.add(words);
    return all;
  }

  static nlohmann::json summary_of(const Finished& run) {
    EXPECT_EQ(run.status, 0) << run.err;
    return nlohmann::json::parse(run.out);
  }

  std::unique_ptr<Process> process_;
};

/// A green block of 3 x 2 x 3 with a red pocket of radius 0.5 and depth 0.5 in its front, before a black or a blue sky.
/// A unit is 100 pixels, and the origin is at (500, 350).
inline std::string block_scene(const std::string& name = "block.json", const std::string& comment = "") {
  return write_scratch(
      name, comment + scene_text(R"(
      {"type": "difference", "material": "green", "children": [
        {"type": "box", "size": [3, 2, 3]},
        {"type": "cylinder", "radius": 0.5, "height": 1, "rotate": [90, 0, 0], "translate": [0, -1, 0], "material": "red"}]})",
                                 R"("camera": {"eye": [0, -10, 0], "projection": "orthographic", "height": 7},
      "environments": {"black": {"color": 0}, "blue": {"color": [0, 0, 1]}},
      "materials": {"green": {"color": 0, "specular": 0, "emission": [0, 1, 0]},
                    "red": {"color": 0, "specular": 0, "emission": [1, 0, 0]}},)"));
}

/// A red ball that lights a green wall. A speck behind the wall spins.
inline std::string glow_scene() {
  return write_scratch("glow.json", scene_text(R"(
      {"type": "box", "size": [20, 1, 20], "material": "wall"},
      {"type": "sphere", "radius": 1, "translate": [0, -2, 0], "material": "lamp"},
      {"type": "box", "size": 0.1, "translate": [0, 2, 0], "spin": {"degrees_per_second": 45}})",
                                               R"(
      "camera": {"eye": [0, -12, 0]}, "environments": {"black": {"color": 0}},
      "materials": {"wall": {"color": 1, "emission": [0, 1, 0]}, "lamp": {"color": 0, "emission": [9, 0, 0]}},)"));
}

/// Of the red on that wall. A preview has next to none, and one sample of a path has a lot.
inline int grain() {
  int sum = 0;
  for (int y = 320; y < 380; ++y) sum += std::abs(Desktop::pixel(640, y).r - Desktop::pixel(641, y).r);
  return sum;
}

/// A red box that is hidden in a green one at first, and swings out of it.
inline std::string spinning_scene() {
  return write_scratch("spin.json", scene_text(R"(
      {"type": "box", "size": 2, "material": "green"},
      {"type": "box", "size": 1, "translate": [0, 0.6, 0], "material": "red", "spin": {"degrees_per_second": 45}})",
                                               R"(
      "camera": {"eye": [0, -8, 0]}, "environments": {"black": {"color": 0}},
      "materials": {"green": {"color": 0, "emission": [0, 1, 0]}, "red": {"color": 0, "emission": [1, 0, 0]}},)"));
}

/// The height of a row of the right column, or of the tools in the left one, from 0.
constexpr int panel_row(int row) { return 56 + 26 * row; }

/// Where the buttons of the toolbar are.
enum class Tool { open = 312, check = 376, section = 447, measure = 525, compare = 609, save = 686, render = 758 };
inline void click(Tool tool) { Desktop::click(static_cast<int>(tool), 18); }

}  // namespace kerf::test
