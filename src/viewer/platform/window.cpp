#include "viewer/platform/window.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "util/fail.hpp"
#include "viewer/panels/theme.hpp"
#include "viewer/platform/fonts.hpp"
#include "viewer/platform/x11.hpp"

// Dear ImGui renamed its SDL back ends between 1.89.2 and 1.89.6.
#if IMGUI_VERSION_NUM >= 18960
#include <imgui_impl_sdl2.h>
#include <imgui_impl_sdlrenderer2.h>
#define RENDERER_BACKEND(function) ImGui_ImplSDLRenderer2_##function
#else
#include <imgui_impl_sdl.h>
#include <imgui_impl_sdlrenderer.h>
#define RENDERER_BACKEND(function) ImGui_ImplSDLRenderer_##function
#endif

namespace kerf::viewer {
namespace {

/// X11 gives every window real pixels and leaves the scaling to the program.
float desktop_scale() {
  if (std::string_view(SDL_GetCurrentVideoDriver()) != "x11") return 1;
  if (const auto chosen = xft_dpi()) return std::clamp(*chosen / 96, 1.0F, 4.0F);
  float dpi = 0;
  return SDL_GetDisplayDPI(0, nullptr, &dpi, nullptr) == 0 ? std::clamp(std::floor(dpi / 96 * 2) / 2, 1.0F, 3.0F) : 1;
}

/// As far as the screen has room.
Size enlarged(Size size, float scale) {
  SDL_Rect screen{};
  SDL_GetDisplayUsableBounds(0, &screen);
  const auto side = [&](int length, int room) {
    return std::clamp(static_cast<int>(scale * static_cast<float>(length)), length, std::max(room, length));
  };
  return {side(size.width, screen.w), side(size.height, screen.h)};
}

void render_interface([[maybe_unused]] SDL_Renderer* renderer) {
#if IMGUI_VERSION_NUM >= 19070
  RENDERER_BACKEND(RenderDrawData)(ImGui::GetDrawData(), renderer);
#else
  RENDERER_BACKEND(RenderDrawData)(ImGui::GetDrawData());
#endif
}

}  // namespace

Window::Video::Video() {
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  // SDL would turn the desktop's compositor off, as for a full-screen game.
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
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

Window::Window(Size size, bool scales_size, std::optional<float> panel_scale, bool vsync) {
  const float scale = panel_scale.value_or(desktop_scale());
  if (scales_size) size = enlarged(size, scale);
  window_.reset(SDL_CreateWindow("kerf", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width, size.height,
                                 SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
  if (window_) renderer_.reset(SDL_CreateRenderer(window_.get(), -1, vsync ? SDL_RENDERER_PRESENTVSYNC : 0));
  if (!renderer_) fail("cannot open a window: {}", SDL_GetError());

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
#if IMGUI_VERSION_NUM >= 18700
  // The main loop gives each key and button a frame of its own. A second queue would let ImGui lag behind the
  // shortcuts.
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;
#endif
#ifdef IMGUI_HAS_TEXTURES
  // Or a font of the system's that ImGui cannot read would end the program.
  ImGui::GetIO().ConfigErrorRecoveryEnableAssert = false;
#endif
  const int points = this->size().width;
  apply_theme(scale, static_cast<float>(pixel_size().width) / static_cast<float>(points));
#if IMGUI_VERSION_NUM >= 18700
  ImGui_ImplSDL2_InitForSDLRenderer(window_.get(), renderer());
#else
  ImGui_ImplSDL2_InitForSDLRenderer(window_.get());
#endif
  RENDERER_BACKEND(Init)(renderer());
}

Window::~Window() {
  RENDERER_BACKEND(Shutdown)();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

void Window::wake() {
  SDL_Event event{.type = SDL_USEREVENT};
  SDL_PushEvent(&event);
}

std::optional<SDL_Event> Window::next_event(int wait_milliseconds) {
  SDL_Event event{};
  if (SDL_WaitEventTimeout(&event, wait_milliseconds) == 0) return std::nullopt;
  ImGui_ImplSDL2_ProcessEvent(&event);
#if IMGUI_VERSION_NUM < 18700
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
    // The backend takes SDL's present modifiers, which after a slow frame are those of later events.
    auto& io = ImGui::GetIO();
    const auto modifiers = event.key.keysym.mod;
    io.KeyCtrl = (modifiers & KMOD_CTRL) != 0;
    io.KeyShift = (modifiers & KMOD_SHIFT) != 0;
    io.KeyAlt = (modifiers & KMOD_ALT) != 0;
    io.KeySuper = (modifiers & KMOD_GUI) != 0;
  }
#endif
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
#ifndef IMGUI_HAS_TEXTURES
  // The next frame recreates it.
  RENDERER_BACKEND(DestroyFontsTexture)();
#endif
  return true;
}

void Window::begin_frame() {
  RENDERER_BACKEND(NewFrame)();
  ImGui_ImplSDL2_NewFrame();
  ImGui::NewFrame();
}

SDL_Rect Window::in_pixels(const Rect& area) const {
  const double density = 1.0 * pixel_size().width / std::max(size().width, 1);
  const glm::ivec2 low = glm::round(density * area.low);
  const glm::ivec2 extent = glm::max(glm::ivec2(glm::round(density * area.high)) - low, 1);
  return {low.x, low.y, extent.x, extent.y};
}

void Window::draw(SDL_Texture* picture, const Rect& area) const {
  ImGui::Render();
  const auto target = in_pixels(area);
  if (picture == nullptr || Size{target.w, target.h} != pixel_size()) {
    const auto color = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
    const glm::u8vec3 bytes = 255.0F * glm::vec3(color.x, color.y, color.z) + 0.5F;
    SDL_SetRenderDrawColor(renderer(), bytes.r, bytes.g, bytes.b, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer());
  }
  if (picture != nullptr) SDL_RenderCopy(renderer(), picture, nullptr, &target);
  const auto density = ImGui::GetIO().DisplayFramebufferScale;
  SDL_RenderSetScale(renderer(), density.x, density.y);
  render_interface(renderer());
  SDL_RenderSetScale(renderer(), 1, 1);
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
