#include "viewer/platform/texture_display.hpp"

namespace kerf::viewer {

Canvas::Sheet Canvas::take_sheet(Size size, bool lock) {
  Sheet sheet{.texture = next_, .size = size};
  next_ = 1 - next_;
  auto& texture = textures_.at(sheet.texture);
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
    sheet.target = {static_cast<std::byte*>(pixels), static_cast<size_t>(pitch)};
  }
  return sheet;
}

void Canvas::show(const Sheet& sheet, std::span<const std::byte> pixels) {
  shown_ = textures_.at(sheet.texture).handle.get();
  if (sheet.target.pixels != nullptr) {
    SDL_UnlockTexture(shown_);
  } else {
    SDL_UpdateTexture(shown_, nullptr, pixels.data(), 4 * sheet.size.width);
  }
}

void Canvas::discard(const Sheet& sheet) {
  if (sheet.target.pixels != nullptr) SDL_UnlockTexture(textures_.at(sheet.texture).handle.get());
  next_ = sheet.texture;
}

}  // namespace kerf::viewer
