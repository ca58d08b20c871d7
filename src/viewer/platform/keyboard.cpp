#include "viewer/platform/keyboard.hpp"

#include <imgui.h>

#include "viewer/commands.hpp"
#include "viewer/file_actions.hpp"
#include "viewer/tools/navigation.hpp"

namespace kerf::viewer {
namespace {

constexpr double kFlightSpeed = 0.8;
constexpr double kHurry = 4;

}  // namespace

SDL_Keycode shortcut_key(const SDL_Keysym& key) {
  const int position = key.scancode;
  const SDL_Keycode on_us_keyboard =
      position >= SDL_SCANCODE_A && position <= SDL_SCANCODE_Z   ? SDLK_a + (position - SDL_SCANCODE_A)
      : position >= SDL_SCANCODE_1 && position <= SDL_SCANCODE_9 ? SDLK_1 + (position - SDL_SCANCODE_1)
                                                                 : key.sym;
  return SDL_GetScancodeFromKey(on_us_keyboard) == SDL_SCANCODE_UNKNOWN ? on_us_keyboard : key.sym;
}

void Keyboard::apply(const SDL_KeyboardEvent& event) {
  auto key = event.keysym;
  key.sym = shortcut_key(key);
  const bool is_down = event.type == SDL_KEYDOWN;
  const bool is_free = !context_.files.is_asking() && !ImGui::GetIO().WantTextInput;
  if (is_down && event.repeat == 0) is_plain_ = is_free && (key.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI)) == 0;
  if (is_down) context_.files.apply_key(key.sym);
  const bool repeats = key.sym == SDLK_PAGEUP || key.sym == SDLK_PAGEDOWN || key.sym == SDLK_z;
  // L acts on release, or it would be typed into the field that it opens.
  if (is_free && (key.sym == SDLK_l ? !is_down : is_down && (event.repeat == 0 || repeats))) apply_key(key, context_);
}

bool Keyboard::fly(double seconds) {
  if (!is_plain_) return false;
  // By position, not by letter, so that the keys lie together on every keyboard.
  const Uint8* held = SDL_GetKeyboardState(nullptr);
  const glm::dvec3 move(held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A], held[SDL_SCANCODE_E] - held[SDL_SCANCODE_Q],
                        held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S]);
  if (move == glm::dvec3(0)) return false;
  auto& camera = context_.settings.view.camera;
  camera = flown(camera, move * seconds * kFlightSpeed * ((SDL_GetModState() & KMOD_SHIFT) != 0 ? kHurry : 1));
  return true;
}

}  // namespace kerf::viewer
