#include "support/desktop.hpp"

#include <iterator>
#include <sstream>
#include <thread>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/timing.hpp"
#include "support/scratch.hpp"

namespace kerf::test {
namespace {

/// Xvfb keeps its screen in a file: a header, then BGRX.
std::string screen() {
  const auto dump = read_file(scratch() / "Xvfb_screen0");
  return dump.substr(dump.size() - size_t{4} * 1000 * 700);
}

}  // namespace

Desktop::Desktop()
    : server_(
          {"Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1000x700x24", "-dpi", "96", "-fbdir", scratch()}) {
  if (!eventually([&] { return server_.output_so_far().ends_with('\n'); })) fail("Xvfb did not start");
  setenv("DISPLAY", fmt::format(":{}", std::stoi(server_.output_so_far())).c_str(), 1);
  setenv("SDL_VIDEODRIVER", "x11", 1);
}

Desktop::~Desktop() { server_.stop(); }

void Desktop::act(const std::string& words) {
  std::istringstream stream("xdotool " + words);
  const auto run = Process({std::istream_iterator<std::string>(stream), {}}).wait();
  ASSERT_EQ(run.status, 0) << words << ": " << run.err;
}

int Desktop::count_pixels(const std::function<bool(glm::ivec3)>& passes) {
  const auto bytes = screen();
  int count = 0;
  for (size_t i = 0; i < bytes.size(); i += 4)
    count += passes(glm::ivec3(bytes[i + 2], bytes[i + 1], bytes[i]) & 0xFF) ? 1 : 0;
  return count;
}

void Desktop::settle() {
  std::string last;
  Stopwatch unchanged;
  ASSERT_TRUE(eventually([&] {
    if (auto now = screen(); now != last) {
      last = std::move(now);
      unchanged.lap();
    }
    return unchanged.milliseconds() > 1000;
  }));
}

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch waited; waited.milliseconds() < 120'000;
       std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
    if (condition()) return true;
  }
  return false;
}

}  // namespace kerf::test
