#include "viewer/platform/window.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "device/device.hpp"
#include "util/fail.hpp"
#include "util/os.hpp"
#include "viewer/panels/theme.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

/// X11 gives every window real pixels and leaves the scaling to the program.
float desktop_scale() {
  if (std::string_view(SDL_GetCurrentVideoDriver()) != "x11") return 1;
  if (const auto chosen = os::x11_scale()) return std::clamp(*chosen, 1.0F, 4.0F);
  float dpi = 0;
  return SDL_GetDisplayDPI(0, nullptr, &dpi, nullptr) == 0 ? std::clamp(std::floor(dpi / 96 * 2) / 2, 1.0F, 3.0F) : 1;
}

/// The size, and flags for it. A window that leaves the screen no room for its title bar is maximized.
std::pair<Size, Uint32> fit_to_screen(Size size, float scale) {
  constexpr int kTitleBar = 32;
  SDL_Rect screen{};
  if (SDL_GetDisplayUsableBounds(0, &screen) != 0) return {size, 0};
  const auto side = [&](int length, int room) {
    return std::min(static_cast<int>(scale * static_cast<float>(length)), room);
  };
  size = {side(size.width, screen.w), side(size.height, screen.h)};
  return {size, size.height + 2 * kTitleBar > screen.h ? SDL_WINDOW_MAXIMIZED : 0};
}

}  // namespace

Window::Video::Video() {
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  // SDL would turn the desktop's compositor off, as for a full-screen game.
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  // Windows would otherwise stretch the window on a dense screen.
  SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, "1");
  SDL_SetHint(SDL_HINT_IME_SHOW_UI, "1");
  // Lets the desktop match the window to kerf.desktop.
  for (const char* name : {"SDL_VIDEO_X11_WMCLASS", "SDL_VIDEO_WAYLAND_WMCLASS"}) SDL_setenv(name, "kerf", 0);
  const bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
  // With no display, SDL falls back on an offscreen window.
  if (!started ||
      (SDL_getenv("SDL_VIDEODRIVER") == nullptr && SDL_GetCurrentVideoDriver() == std::string_view("offscreen"))) {
    const std::string cause = started ? "there is no display" : SDL_GetError();
    SDL_Quit();
    fail("cannot open a window: {}; `kerf render FILE -o picture.png` needs none", cause);
  }
}

Window::Video::~Video() { SDL_Quit(); }

Window::Window(Size size, Sizing sizing, std::optional<float> panel_scale, bool vsync) {
  // Mesa's OpenGL offers its LLVM to every library that is loaded after it, and PoCL crashes if that is not its own
  // version. Nor can this come before SDL's start, which leaves alone the signals that a driver has taken.
  load_drivers();
  const float scale = panel_scale.value_or(desktop_scale());
  Uint32 flags = 0;
  if (sizing != Sizing::exact) std::tie(size, flags) = fit_to_screen(size, sizing == Sizing::scaled ? scale : 1);
  window_.reset(SDL_CreateWindow("kerf", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width, size.height,
                                 flags | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
  if (window_) renderer_.reset(SDL_CreateRenderer(window_.get(), -1, vsync ? SDL_RENDERER_PRESENTVSYNC : 0));
  if (!renderer_) fail("cannot open a window: {}", SDL_GetError());

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
#ifdef IMGUI_HAS_TEXTURES
  // Or a font of the system's that ImGui cannot read would end the program.
  ImGui::GetIO().ConfigErrorRecoveryEnableAssert = false;
#endif
  const int points = this->size().width;
  apply_theme(scale, static_cast<float>(pixel_size().width) / static_cast<float>(points));
  input_ = std::make_unique<ImguiInput>(window_.get());
  panels_ = std::make_unique<ImguiRenderer>(renderer());
}

Window::~Window() {
  panels_.reset();
  input_.reset();
  ImGui::DestroyContext();
}

void Window::show_error(const std::string& message) {
  SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, "kerf", message.c_str(), nullptr);
}

void Window::wake() {
  SDL_Event event{.type = SDL_USEREVENT};
  SDL_PushEvent(&event);
}

std::optional<SDL_Event> Window::next_event(int wait_milliseconds) {
  SDL_Event event{};
  if (SDL_WaitEventTimeout(&event, wait_milliseconds) == 0) return std::nullopt;
  input_->apply(event);
  return event;
}

Size Window::pixel_size() const {
  Size size;
  SDL_GetRendererOutputSize(renderer(), &size.width, &size.height);
  return {std::max(size.width, 1), std::max(size.height, 1)};
}

Size Window::size() const {
  Size size;
  SDL_GetWindowSize(window_.get(), &size.width, &size.height);
  return size;
}

void Window::set_title(const std::string& title) const {
  if (title != SDL_GetWindowTitle(window_.get())) SDL_SetWindowTitle(window_.get(), title.c_str());
}

bool Window::update_fonts() {
  if (!add_missing_glyphs()) return false;
  panels_->forget_atlas();
  return true;
}

void Window::begin_frame() {
  panels_->begin_frame();
  input_->begin_frame(pixel_size());
  ImGui::NewFrame();
}

SDL_Rect Window::in_pixels(const Rect& area) const {
  const double density = 1.0 * pixel_size().width / std::max(size().width, 1);
  const glm::ivec2 low = glm::round(density * area.low);
  const glm::ivec2 extent = glm::max(glm::ivec2(glm::round(density * area.high)) - low, 1);
  return {low.x, low.y, extent.x, extent.y};
}

void Window::draw(SDL_Texture* picture, const Rect& area) {
  ImGui::Render();
  const auto target = in_pixels(area);
  if (picture == nullptr || Size{target.w, target.h} != pixel_size()) {
    const auto color = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
    const glm::u8vec3 bytes = 255.0F * glm::vec3(color.x, color.y, color.z) + 0.5F;
    SDL_SetRenderDrawColor(renderer(), bytes.r, bytes.g, bytes.b, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer());
  }
  if (picture != nullptr) SDL_RenderCopy(renderer(), picture, nullptr, &target);
  panels_->draw(*ImGui::GetDrawData());
}

Picture Window::capture(const Rect& area) const {
  const auto source = in_pixels(area);
  const Size size{source.w, source.h};
  Picture picture{.size = size, .pixels = std::vector<std::uint8_t>(size_t{4} * size.width * size.height)};
  if (SDL_RenderReadPixels(renderer(), &source, SDL_PIXELFORMAT_RGBA32, picture.pixels.data(), 4 * size.width) != 0) {
    fail("cannot read the window: {}", SDL_GetError());
  }
  return picture;
}

void Window::present() const { SDL_RenderPresent(renderer()); }

void Window::hide() const { SDL_HideWindow(window_.get()); }

}  // namespace kerf::viewer
