#include "viewer/platform/imgui_renderer.hpp"

#include <imgui.h>

#include <bit>

#include "util/fail.hpp"

namespace kerf::viewer {

ImguiRenderer::ImguiRenderer(SDL_Renderer* renderer) : renderer_(renderer) {
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
#ifdef IMGUI_HAS_TEXTURES
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#endif
}

SDL_Texture* ImguiRenderer::create_texture(const void* owner, const void* rgba, int width, int height) {
  SDL_Texture* texture = SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
  if (texture == nullptr) fail("cannot draw text: {}", SDL_GetError());
  textures_.insert_or_assign(owner, std::unique_ptr<SDL_Texture, void (*)(SDL_Texture*)>(texture, SDL_DestroyTexture));
  SDL_UpdateTexture(texture, nullptr, rgba, 4 * width);
  SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
  return texture;
}

// From 1.92 on, each frame says what has become of the atlas.
#ifdef IMGUI_HAS_TEXTURES
void ImguiRenderer::begin_frame() {}
void ImguiRenderer::forget_atlas() {}

void ImguiRenderer::update_textures(const ImDrawData& frame) {
  for (ImTextureData* data : *frame.Textures) {
    if (data->Status == ImTextureStatus_WantCreate || data->Status == ImTextureStatus_WantUpdates) {
      data->SetTexID(std::bit_cast<ImTextureID>(create_texture(data, data->GetPixels(), data->Width, data->Height)));
      data->SetStatus(ImTextureStatus_OK);
    } else if (data->Status == ImTextureStatus_WantDestroy) {
      textures_.erase(data);
      data->SetTexID(ImTextureID_Invalid);
      data->SetStatus(ImTextureStatus_Destroyed);
    }
  }
}
#else
void ImguiRenderer::begin_frame() {
  if (!textures_.empty()) return;
  auto* atlas = ImGui::GetIO().Fonts;
  unsigned char* rgba = nullptr;
  int width = 0;
  int height = 0;
  atlas->GetTexDataAsRGBA32(&rgba, &width, &height);
  atlas->SetTexID(std::bit_cast<ImTextureID>(create_texture(atlas, rgba, width, height)));
}

void ImguiRenderer::forget_atlas() { textures_.clear(); }
void ImguiRenderer::update_textures(const ImDrawData& /*frame*/) {}
#endif

void ImguiRenderer::draw(const ImDrawData& frame) {
  update_textures(frame);
  SDL_RenderSetScale(renderer_, frame.FramebufferScale.x, frame.FramebufferScale.y);
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    const ImDrawList& list = *frame.CmdLists[i];
    for (const auto& command : list.CmdBuffer) {
      const auto& [left, top, right, bottom] = command.ClipRect;
      const SDL_Rect clip{static_cast<int>(left), static_cast<int>(top), static_cast<int>(right - left),
                          static_cast<int>(bottom - top)};
      if (SDL_RectEmpty(&clip) == SDL_TRUE || command.ElemCount == 0) continue;
      SDL_RenderSetClipRect(renderer_, &clip);
      const ImDrawVert* first = list.VtxBuffer.Data + command.VtxOffset;
      constexpr int kStride = sizeof(ImDrawVert);
      SDL_RenderGeometryRaw(renderer_, std::bit_cast<SDL_Texture*>(command.GetTexID()), &first->pos.x, kStride,
                            reinterpret_cast<const SDL_Color*>(&first->col), kStride, &first->uv.x, kStride,
                            list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                            list.IdxBuffer.Data + command.IdxOffset, static_cast<int>(command.ElemCount),
                            sizeof(ImDrawIdx));
    }
  }
  SDL_RenderSetClipRect(renderer_, nullptr);
  SDL_RenderSetScale(renderer_, 1, 1);
}

}  // namespace kerf::viewer
