#include "viewer/input.hpp"

#include <imgui.h>

#include "viewer/navigation.hpp"

namespace kerf::viewer {
namespace {

constexpr double kFlightSpeed = 0.8;
constexpr double kHurry = 4;

bool shift_is_held() { return (SDL_GetModState() & KMOD_SHIFT) != 0; }

void apply_drag(const SDL_MouseMotionEvent& motion, Camera& camera) {
  const auto drag = glm::dvec2(motion.xrel, motion.yrel) / std::max<double>(ImGui::GetIO().DisplaySize.y, 1);
  const bool left = (motion.state & SDL_BUTTON_LMASK) != 0;
  if ((motion.state & SDL_BUTTON_MMASK) != 0 || (left && shift_is_held())) {
    camera = panned(camera, drag);
  } else if (left) {
    camera = orbited(camera, drag);
  } else if ((motion.state & SDL_BUTTON_RMASK) != 0) {
    camera = turned(camera, drag);
  }
}

void apply_key(SDL_Keycode key, const Scene& scene, Settings& settings) {
  auto& view = settings.view;
  switch (key) {
    case SDLK_f: frame_all(scene, view); break;
    case SDLK_HOME: view.camera = scene.camera.value(); break;
    case SDLK_p: view.mode = view.mode == Mode::path ? Mode::preview : Mode::path; break;
    case SDLK_c: view.denoise = !view.denoise; break;
    case SDLK_n: view.environment = (view.environment + 1) % scene.environments.size(); break;
    case SDLK_r: settings.smooth = !settings.smooth; break;
    case SDLK_SPACE: settings.paused = !settings.paused; break;
    case SDLK_m:
      view.heat = view.heat == Heat::none ? Heat::steps : view.heat == Heat::steps ? Heat::tests : Heat::none;
      break;
    case SDLK_t: settings.show_lab = !settings.show_lab; break;
    case SDLK_h: settings.show_panels = !settings.show_panels; break;
    default: break;
  }
}

}  // namespace

void apply_event(const SDL_Event& event, const Scene& scene, Settings& settings) {
  const auto& io = ImGui::GetIO();
  auto& camera = settings.view.camera;
  if (event.type == SDL_MOUSEMOTION && !io.WantCaptureMouse) apply_drag(event.motion, camera);
  if (event.type == SDL_MOUSEWHEEL && !io.WantCaptureMouse) camera = zoomed(camera, event.wheel.preciseY);
  // On release, or the letter would be typed into the field.
  if (event.type == SDL_KEYUP && event.key.keysym.sym == SDLK_l && !io.WantTextInput) {
    settings.show_panels = settings.type_local_size = true;
  }
  if (event.type == SDL_KEYDOWN && event.key.repeat == 0 && !io.WantTextInput) {
    apply_key(event.key.keysym.sym, scene, settings);
  }
}

bool apply_held_keys(double seconds, Camera& camera) {
  if (ImGui::GetIO().WantTextInput) return false;
  // By position, not by letter, so that the keys lie together on every keyboard.
  const Uint8* held = SDL_GetKeyboardState(nullptr);
  const glm::dvec3 move(held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A], held[SDL_SCANCODE_E] - held[SDL_SCANCODE_Q],
                        held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S]);
  if (move == glm::dvec3(0)) return false;
  camera = flown(camera, move * seconds * kFlightSpeed * (shift_is_held() ? kHurry : 1));
  return true;
}

void frame_all(const Scene& scene, View& view) {
  view.camera = framing(view.camera, scene.subject, 1.0 * view.size.width / view.size.height);
}

}  // namespace kerf::viewer
