#include "viewer/panels/theme.hpp"

#include <imgui.h>

#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

constexpr float kFontSize = 15;

void set_colors(ImGuiStyle& style) {
  const auto paint = [&](ImVec4 color, std::initializer_list<ImGuiCol> parts) {
    for (const auto part : parts) style.Colors[part] = color;
  };
  paint({0.08F, 0.09F, 0.11F, 0.90F}, {ImGuiCol_WindowBg});
  paint({0.12F, 0.13F, 0.16F, 1}, {ImGuiCol_PopupBg});
  paint({0, 0, 0, 0}, {ImGuiCol_ModalWindowDimBg, ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg});
  paint({1, 1, 1, 0.14F}, {ImGuiCol_Border});
  paint({0.92F, 0.93F, 0.95F, 1}, {ImGuiCol_Text});
  paint({0.60F, 0.63F, 0.68F, 1}, {ImGuiCol_TextDisabled});
  paint({1, 1, 1, 0.08F}, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
  paint({1, 1, 1, 0.04F}, {ImGuiCol_Header});
  paint({1, 1, 1, 0.16F}, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
  paint({1, 1, 1, 0.22F}, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint({0.96F, 0.62F, 0.24F, 1}, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_SliderGrabActive});
  paint({0.96F, 0.62F, 0.24F, 0.55F}, {ImGuiCol_SliderGrab, ImGuiCol_TextSelectedBg});
}

}  // namespace

void apply_theme(float scale, float density) {
  load_fonts(kFontSize * scale, density);
  auto& style = ImGui::GetStyle();
  set_colors(style);
  style.ScrollbarSize = 9;
  style.WindowBorderSize = 0;
  style.WindowRounding = 6;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 3};
  style.ItemSpacing = {8, 5};
  style.ScaleAllSizes(scale);
}

}  // namespace kerf::viewer
