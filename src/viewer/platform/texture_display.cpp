#include "viewer/platform/texture_display.hpp"

namespace kerf::viewer {

TextureDisplay::Slot TextureDisplay::acquire(Size size, bool lock) {
  Slot slot{.texture = next_, .size = size};
  next_ = 1 - next_;
  auto& texture = textures_.at(slot.texture);
  if (texture.size != size) {
    texture.handle.reset(
        SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, size.width, size.height));
    if (!texture.handle) fail("cannot show a picture of {}x{}: {}", size.width, size.height, SDL_GetError());
    texture.size = size;
  }
  if (lock) {
    void* pixels = nullptr;
    int pitch = 0;
    if (SDL_LockTexture(texture.handle.get(), nullptr, &pixels, &pitch) != 0)
      fail("cannot lock the texture: {}", SDL_GetError());
    slot.target = {static_cast<std::byte*>(pixels), static_cast<size_t>(pitch)};
  }
  return slot;
}

void TextureDisplay::show(const Slot& slot, std::span<const std::byte> pixels) {
  shown_ = textures_.at(slot.texture).handle.get();
  if (slot.target.pixels != nullptr) {
    SDL_UnlockTexture(shown_);
  } else {
    SDL_UpdateTexture(shown_, nullptr, pixels.data(), 4 * slot.size.width);
  }
}

void TextureDisplay::discard(const Slot& slot) {
  if (slot.target.pixels != nullptr) SDL_UnlockTexture(textures_.at(slot.texture).handle.get());
  next_ = slot.texture;
}

}  // namespace kerf::viewer
