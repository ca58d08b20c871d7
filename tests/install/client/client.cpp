// usage: client BALL.json      which holds a sphere of radius 1
#include <cmath>
#include <kerf/kerf.hpp>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto scene = kerf::load_scene(argv[1]);
  kerf::save_picture(kerf::render(*scene, {.size = {64, 48}, .mode = kerf::Mode::preview}), "client.png");
  const kerf::Ray down{.origin = {0, 0, 5}, .direction = {0, 0, -1}};
  return std::abs(kerf::cast(*scene, {&down, 1}).distances[0] - 4) < 1e-5 ? 0 : 1;
}
