#pragma once

#include <SDL.h>

#include <array>
#include <memory>

#include "kerf/session.hpp"
#include "viewer/viewer.hpp"

namespace kerf::viewer {

/// The picture behind the interface. It has two textures, so that the device can write to one while the other is shown.
class TextureDisplay : public DisplayDriver {
 public:
  TextureDisplay(SDL_Renderer* renderer, Readback first) : readback(first), renderer_(renderer) {}

  PixelTarget begin_frame(Size size) override;
  void end_frame(Size size, std::span<const std::byte> pixels) override;
  void cancel_frame() override;

  /// Null before the first frame.
  [[nodiscard]] SDL_Texture* texture() const { return shown_; }

  Readback readback;

 private:
  struct Texture {
    std::unique_ptr<SDL_Texture, void (*)(SDL_Texture*)> handle{nullptr, SDL_DestroyTexture};
    Size size;
    bool is_locked = false;
  };

  SDL_Renderer* renderer_;
  std::array<Texture, 2> textures_;
  SDL_Texture* shown_ = nullptr;
  size_t begun_ = 0, ended_ = 0;  ///< Frames alternate between the textures.
};

}  // namespace kerf::viewer
