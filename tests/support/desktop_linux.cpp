#include "support/desktop.hpp"

#include <csignal>
#include <iterator>
#include <sstream>

#include "support/scratch.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/timing.hpp"

namespace kerf::test {
namespace {

constexpr double kAnswerMilliseconds = 400;

/// Xvfb keeps its screen in a file: a header, then BGRX.
std::string screen() {
  const auto dump = read_file(scratch() / "Xvfb_screen0");
  return dump.substr(dump.size() - size_t{4} * 1000 * 700);
}

}  // namespace

Desktop::Desktop()
    : server_({"Xvfb", "-displayfd", "1", "-noreset", "-nocursor", "-screen", "0", "1000x700x24", "-dpi", "96",
               "-fbdir", scratch()}) {
  if (!eventually([&] { return server_.output_so_far().ends_with('\n'); })) fail("Xvfb did not start");
  os::set_environment("DISPLAY", fmt::format(":{}", std::stoi(server_.output_so_far())));
  os::set_environment("SDL_VIDEODRIVER", "x11");
}

Desktop::~Desktop() { server_.stop(); }

void Desktop::act(const std::string& words) {
  std::istringstream stream("xdotool " + words);
  const auto run = Process({std::istream_iterator<std::string>(stream), {}}).wait();
  ASSERT_EQ(run.status, 0) << words << ": " << run.err;
}

void Desktop::press(const std::string& keys) {
  act("key --delay 60 " + keys);
  settle(kAnswerMilliseconds);
}

void Desktop::press_in_a_slow_frame(const std::string& keys) {
  const int id =
      std::stoi(Process({"xdotool", "search", "--onlyvisible", "--class", "kerf", "getwindowpid"}).wait().out);
  ASSERT_EQ(kill(id, SIGSTOP), 0);
  act("key --delay 60 " + keys);
  ASSERT_EQ(kill(id, SIGCONT), 0);
  settle();
}

void Desktop::click(int x, int y) {
  act(fmt::format("mousemove {} {} sleep 0.15 click 1", x, y));
  settle(kAnswerMilliseconds);
}

void Desktop::drag(glm::ivec2 from, glm::ivec2 to) {
  act(fmt::format("mousemove {} {} sleep 0.15 mousedown 1", from.x, from.y));
  // SDL tells the panels of real motion only, and an absolute move is none.
  for (const auto step : {(to - from) / 2, to - from - (to - from) / 2}) {
    settle(kAnswerMilliseconds);
    act(fmt::format("mousemove_relative -- {} {}", step.x, step.y));
  }
  settle(kAnswerMilliseconds);
  act("mouseup 1");
  settle(kAnswerMilliseconds);
}

void Desktop::enter(const std::string& text) {
  ASSERT_EQ(Process({"xdotool", "type", "--delay", "25", "--", text}).wait().status, 0);
  settle(kAnswerMilliseconds);
  press("Return");
}

void Desktop::enter_at(int x, int y, const std::string& text) {
  act("keydown ctrl");
  click(x, y);
  act("keyup ctrl sleep 0.2");
  enter(text);
}

std::string Desktop::title() {
  return Process({"xdotool", "search", "--onlyvisible", "--class", "kerf", "getwindowname"}).wait().out;
}

glm::ivec3 Desktop::pixel(int x, int y) {
  const auto bytes = screen().substr(size_t{4} * (1000 * y + x), 3);
  return glm::ivec3(bytes[2], bytes[1], bytes[0]) & 0xFF;
}

int highlighted() {
  return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.r > 170 && rgb.g > 170 && rgb.b < 100; });
}

bool complains() {
  return Desktop::count_pixels([](glm::ivec3 rgb) {
           const bool is_warning = rgb.g > 150 && rgb.g < 195 && rgb.b > 90 && rgb.b < 125;
           return rgb.r > 200 && (is_warning || (rgb.g > 60 && rgb.g < 80 && rgb.b > rgb.g + 20 && rgb.b < 108));
         }) > 50;
}

int pure_pixels(int channel) {
  return Desktop::count_pixels(
      [=](glm::ivec3 rgb) { return rgb[channel] > 100 && rgb.r + rgb.g + rgb.b == rgb[channel]; });
}

int Desktop::count_pixels(const std::function<bool(glm::ivec3)>& passes) {
  const auto bytes = screen();
  int count = 0;
  for (size_t i = 0; i < bytes.size(); i += 4)
    count += passes(glm::ivec3(bytes[i + 2], bytes[i + 1], bytes[i]) & 0xFF) ? 1 : 0;
  return count;
}

void Desktop::settle(double milliseconds) {
  std::string last;
  Stopwatch unchanged;
  ASSERT_TRUE(eventually([&] {
    if (auto now = screen(); now != last) {
      last = std::move(now);
      unchanged.lap();
    }
    return unchanged.milliseconds() > milliseconds;
  }));
}

}  // namespace kerf::test
