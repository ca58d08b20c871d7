#pragma once

#include <SDL.h>

#include <map>
#include <memory>

struct ImDrawData;

namespace kerf::viewer {

/// Draws Dear ImGui's triangles with an SDL renderer.
class ImguiRenderer {
 public:
  /// ImGui's context must exist.
  explicit ImguiRenderer(SDL_Renderer* renderer);

  void begin_frame();
  void draw(const ImDrawData& frame);
  /// After the font atlas has been filled again.
  void forget_atlas();

 private:
  SDL_Texture* create_texture(const void* owner, const void* rgba, int width, int height);
  void update_textures(const ImDrawData& frame);

  SDL_Renderer* renderer_;
  std::map<const void*, std::unique_ptr<SDL_Texture, void (*)(SDL_Texture*)>> textures_;  ///< By ImGui's object.
};

}  // namespace kerf::viewer
