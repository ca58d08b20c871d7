#include "viewer/platform/texture_display.hpp"

namespace kerf::viewer {

PixelTarget TextureDisplay::begin_frame(Size size) {
  auto& texture = textures_.at(begun_ % 2);
  if (texture.size != size) {
    texture.handle.reset(
        SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, size.width, size.height));
    texture.size = texture.handle ? size : Size();
    if (!texture.handle) fail("cannot show a picture of {}x{}: {}", size.width, size.height, SDL_GetError());
  }
  void* pixels = nullptr;
  int pitch = 0;
  texture.is_locked = readback == Readback::texture;
  if (texture.is_locked && SDL_LockTexture(texture.handle.get(), nullptr, &pixels, &pitch) != 0)
    fail("cannot lock the texture: {}", SDL_GetError());
  ++begun_;
  return {static_cast<std::byte*>(pixels), static_cast<size_t>(pitch)};
}

void TextureDisplay::end_frame(Size size, std::span<const std::byte> pixels) {
  const auto& texture = textures_.at(ended_++ % 2);
  shown_ = texture.handle.get();
  if (texture.is_locked) {
    SDL_UnlockTexture(shown_);
  } else {
    SDL_UpdateTexture(shown_, nullptr, pixels.data(), 4 * size.width);
  }
}

void TextureDisplay::cancel_frame() {
  if (const auto& texture = textures_.at(--begun_ % 2); texture.is_locked) SDL_UnlockTexture(texture.handle.get());
}

}  // namespace kerf::viewer
