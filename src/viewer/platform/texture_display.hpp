#pragma once

#include <SDL.h>

#include <array>
#include <memory>
#include <span>

#include "render/renderer.hpp"

namespace kerf::viewer {

/// The picture behind the interface. It has two textures, so that the device can write to one while the other is shown.
class TextureDisplay {
 public:
  explicit TextureDisplay(SDL_Renderer* renderer) : renderer_(renderer) {}

  /// A frame's place, from when it is requested until it is shown.
  struct Slot {
    int texture = 0;
    Size size;
    PixelTarget target;  ///< The locked texture, if it was asked for.
  };

  /// For the frame that is about to be requested. With `lock`, the device is to write straight into the texture.
  Slot acquire(Size size, bool lock);

  /// The frame has arrived: in the locked texture, or else in `pixels`.
  void show(const Slot& slot, std::span<const std::byte> pixels);
  /// The frame will not arrive.
  void discard(const Slot& slot);

  /// Null before the first frame.
  [[nodiscard]] SDL_Texture* texture() const { return shown_; }

 private:
  struct Texture {
    std::unique_ptr<SDL_Texture, void (*)(SDL_Texture*)> handle{nullptr, SDL_DestroyTexture};
    Size size;
  };

  SDL_Renderer* renderer_;
  std::array<Texture, 2> textures_;
  SDL_Texture* shown_ = nullptr;
  int next_ = 0;
};

}  // namespace kerf::viewer
