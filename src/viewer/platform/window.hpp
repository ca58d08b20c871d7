#pragma once

#include <SDL.h>

#include <memory>
#include <optional>
#include <string>

#include "viewer/layout.hpp"
#include "viewer/platform/imgui_input.hpp"
#include "viewer/platform/imgui_renderer.hpp"

namespace kerf::viewer {

/// The SDL window with Dear ImGui on it.
class Window {
 public:
  enum class Sizing {
    exact,
    fitted,  ///< No larger than the screen.
    scaled,  ///< And before that enlarged as the panels are.
  };

  Window(Size size, Sizing sizing, std::optional<float> panel_scale, bool vsync);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// In a box of its own, until that is closed. It needs no `Window`.
  static void show_error(const std::string& message);

  /// Ends a wait for events. Any thread may call it.
  static void wake();

  /// The next event, which ImGui has seen too. Waits for it as long as given.
  [[nodiscard]] std::optional<SDL_Event> next_event(int wait_milliseconds);

  /// On a HiDPI screen this is more than the size in which mouse positions are given.
  [[nodiscard]] Size pixel_size() const;
  /// In those units.
  [[nodiscard]] Size size() const;
  [[nodiscard]] SDL_Rect in_pixels(const Rect& area) const;
  [[nodiscard]] SDL_Renderer* renderer() const { return renderer_.get(); }

  /// Call after a frame. Returns whether it lacked glyphs that the next one will have.
  bool update_fonts();
  void begin_frame();
  /// Draws `picture`, which may be null, in that area, and the interface over it.
  void draw(SDL_Texture* picture, const Rect& area);
  /// What was drawn, and not yet presented.
  [[nodiscard]] Picture capture(const Rect& area) const;
  void present() const;
  void hide() const;
  void set_title(const std::string& title) const;

 private:
  struct Video {
    Video();
    ~Video();
  };

  Video video_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_{nullptr, SDL_DestroyWindow};
  std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> renderer_{nullptr, SDL_DestroyRenderer};
  std::unique_ptr<ImguiInput> input_;
  std::unique_ptr<ImguiRenderer> panels_;
};

}  // namespace kerf::viewer
