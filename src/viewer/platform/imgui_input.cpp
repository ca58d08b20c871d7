#include "viewer/platform/imgui_input.hpp"

#include <imgui.h>

#include <algorithm>
#include <cfloat>
#include <utility>

#include "viewer/platform/keyboard.hpp"

namespace kerf::viewer {
namespace {

/// Those that edit text and move the focus. The window's own shortcuts do not go through ImGui.
constexpr std::array<std::pair<SDL_Keycode, ImGuiKey>, 22> kKeys{{{SDLK_TAB, ImGuiKey_Tab},
                                                                  {SDLK_LEFT, ImGuiKey_LeftArrow},
                                                                  {SDLK_RIGHT, ImGuiKey_RightArrow},
                                                                  {SDLK_UP, ImGuiKey_UpArrow},
                                                                  {SDLK_DOWN, ImGuiKey_DownArrow},
                                                                  {SDLK_PAGEUP, ImGuiKey_PageUp},
                                                                  {SDLK_PAGEDOWN, ImGuiKey_PageDown},
                                                                  {SDLK_HOME, ImGuiKey_Home},
                                                                  {SDLK_END, ImGuiKey_End},
                                                                  {SDLK_INSERT, ImGuiKey_Insert},
                                                                  {SDLK_DELETE, ImGuiKey_Delete},
                                                                  {SDLK_BACKSPACE, ImGuiKey_Backspace},
                                                                  {SDLK_SPACE, ImGuiKey_Space},
                                                                  {SDLK_RETURN, ImGuiKey_Enter},
                                                                  {SDLK_KP_ENTER, ImGuiKey_Enter},
                                                                  {SDLK_ESCAPE, ImGuiKey_Escape},
                                                                  {SDLK_a, ImGuiKey_A},
                                                                  {SDLK_c, ImGuiKey_C},
                                                                  {SDLK_v, ImGuiKey_V},
                                                                  {SDLK_x, ImGuiKey_X},
                                                                  {SDLK_y, ImGuiKey_Y},
                                                                  {SDLK_z, ImGuiKey_Z}}};

/// In the order of `ImGuiMouseCursor_`.
constexpr std::array kCursors{SDL_SYSTEM_CURSOR_ARROW,    SDL_SYSTEM_CURSOR_IBEAM,  SDL_SYSTEM_CURSOR_SIZEALL,
                              SDL_SYSTEM_CURSOR_SIZENS,   SDL_SYSTEM_CURSOR_SIZEWE, SDL_SYSTEM_CURSOR_SIZENESW,
                              SDL_SYSTEM_CURSOR_SIZENWSE, SDL_SYSTEM_CURSOR_HAND};
static_assert(kCursors[ImGuiMouseCursor_Hand] == SDL_SYSTEM_CURSOR_HAND);

/// In ImGui's order.
constexpr std::array kButtons{SDL_BUTTON_LEFT, SDL_BUTTON_RIGHT, SDL_BUTTON_MIDDLE};

// Up to 1.86 ImGui reads its input from fields, and later from a queue.
#if IMGUI_VERSION_NUM < 18700
void prepare_input(ImGuiIO& io) {
  for (const auto& [code, key] : kKeys) io.KeyMap[key] = key;
}
void set_key(ImGuiIO& io, ImGuiKey key, bool is_down) { io.KeysDown[key] = is_down; }
void set_modifiers(ImGuiIO& io, bool control, bool shift, bool alt) {
  std::tie(io.KeyCtrl, io.KeyShift, io.KeyAlt) = std::tie(control, shift, alt);
}
void set_button(ImGuiIO& io, size_t button, bool is_down) { io.MouseDown[button] = is_down; }
void set_pointer(ImGuiIO& io, float x, float y) { io.MousePos = {x, y}; }
void turn_wheel(ImGuiIO& io, float x, float y) {
  io.MouseWheelH += x;
  io.MouseWheel += y;
}
#else
// The main loop gives each key and button a frame of its own. Trickling would let ImGui lag behind the shortcuts.
void prepare_input(ImGuiIO& io) { io.ConfigInputTrickleEventQueue = false; }
void set_key(ImGuiIO& io, ImGuiKey key, bool is_down) { io.AddKeyEvent(key, is_down); }
void set_modifiers(ImGuiIO& io, bool control, bool shift, bool alt) {
  io.AddKeyEvent(ImGuiMod_Ctrl, control);
  io.AddKeyEvent(ImGuiMod_Shift, shift);
  io.AddKeyEvent(ImGuiMod_Alt, alt);
}
void set_button(ImGuiIO& io, size_t button, bool is_down) { io.AddMouseButtonEvent(static_cast<int>(button), is_down); }
void set_pointer(ImGuiIO& io, float x, float y) { io.AddMousePosEvent(x, y); }
void turn_wheel(ImGuiIO& io, float x, float y) { io.AddMouseWheelEvent(x, y); }
#endif

void connect_clipboard() {
  const auto get = [](auto* /*context*/) -> const char* {
    static std::unique_ptr<char, void (*)(void*)> text(nullptr, SDL_free);
    text.reset(SDL_GetClipboardText());
    return text.get();
  };
  const auto set = [](auto* /*context*/, const char* text) { SDL_SetClipboardText(text); };
#if IMGUI_VERSION_NUM < 19110
  ImGui::GetIO().GetClipboardTextFn = get;
  ImGui::GetIO().SetClipboardTextFn = set;
#else
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = get;
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = set;
#endif
}

void send_key(const SDL_KeyboardEvent& event) {
  auto& io = ImGui::GetIO();
  // The event's modifiers, as SDL's present ones are those of later events after a slow frame.
  const auto held = [&](int modifier) { return (event.keysym.mod & modifier) != 0; };
  set_modifiers(io, held(KMOD_CTRL), held(KMOD_SHIFT), held(KMOD_ALT));
  for (const auto& [code, key] : kKeys) {
    if (code == shortcut_key(event.keysym)) set_key(io, key, event.type == SDL_KEYDOWN);
  }
}

}  // namespace

ImguiInput::ImguiInput(SDL_Window* window) : window_(window) {
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_HasMouseCursors;
  prepare_input(ImGui::GetIO());
  connect_clipboard();
  for (const auto shape : kCursors) cursors_.emplace_back(SDL_CreateSystemCursor(shape), SDL_FreeCursor);
}

// While a button is held, SDL goes on reporting the mouse outside the window.
void ImguiInput::apply(const SDL_Event& event) {
  auto& io = ImGui::GetIO();
  const auto point_at = [&](int x, int y) { set_pointer(io, static_cast<float>(x), static_cast<float>(y)); };
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP: return send_key(event.key);
    case SDL_TEXTINPUT: return io.AddInputCharactersUTF8(event.text.text);
    case SDL_MOUSEMOTION: return point_at(event.motion.x, event.motion.y);
    case SDL_MOUSEWHEEL: return turn_wheel(io, -event.wheel.preciseX, event.wheel.preciseY);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      point_at(event.button.x, event.button.y);
      if (const size_t index = std::ranges::find(kButtons, event.button.button) - kButtons.begin();
          index < buttons_.size()) {
        buttons_[index].is_down = event.type == SDL_MOUSEBUTTONDOWN;
        buttons_[index].was_pressed |= buttons_[index].is_down;
      }
      return;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE && std::ranges::none_of(buttons_, &Button::is_down))
        set_pointer(io, -FLT_MAX, -FLT_MAX);
      return;
    default: return;
  }
}

void ImguiInput::begin_frame(Size pixels) {
  auto& io = ImGui::GetIO();
  Size size;
  SDL_GetWindowSize(window_, &size.width, &size.height);
  io.DisplaySize = {static_cast<float>(std::max(size.width, 1)), static_cast<float>(std::max(size.height, 1))};
  io.DisplayFramebufferScale = {static_cast<float>(pixels.width) / io.DisplaySize.x,
                                static_cast<float>(pixels.height) / io.DisplaySize.y};
  io.DeltaTime = std::max(1e-3F * static_cast<float>(since_frame_.lap()), 1e-6F);
  for (size_t i = 0; i < buttons_.size(); ++i)
    set_button(io, i, std::exchange(buttons_[i].was_pressed, false) || buttons_[i].is_down);
  const auto wanted = static_cast<size_t>(ImGui::GetMouseCursor());
  SDL_Cursor* cursor = cursors_[wanted < cursors_.size() ? wanted : 0].get();
  if (cursor != SDL_GetCursor()) SDL_SetCursor(cursor);
}

}  // namespace kerf::viewer
