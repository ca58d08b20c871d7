// Opens a scene, recolors it while moving the camera, and saves the frames.
// usage: live_scene scenes/cornell.json FOLDER
#include <iostream>
#include <kerf/kerf.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const std::filesystem::path folder = argv[2];
  kerf::Session session(argv[1], {.render = {.size = {320, 240}, .samples = 16, .denoise = true}});

  // Each frame has more samples than the last, until the picture has converged.
  const auto converge = [&](const char* name) {
    const kerf::Frame* frame = &session.next_frame();
    while (!frame->converged) frame = &session.next_frame();
    kerf::save_picture(frame->picture, folder / name);
    std::cout << name << ": " << frame->samples << " samples, " << frame->uploaded_bytes << " bytes uploaded\n";
  };
  converge("before.png");

  session.set("/materials/red/color", "[0.1, 0.2, 0.7]");
  auto camera = session.camera();
  camera.eye[0] += 0.8;
  session.set_camera(camera);
  converge("after.png");

  for (const auto& node : session.nodes())
    std::cout << node.id << ' ' << node.label << " at " << to_string(node.source) << '\n';
} catch (const kerf::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
