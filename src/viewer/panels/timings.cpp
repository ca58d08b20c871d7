#include "viewer/panels/timings.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <array>

#include "types.h"
#include "util/colormap.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

constexpr size_t kSteadyFrames = 15;
constexpr size_t kPlottedFrames = 120;

struct Stage {
  const char* name;
  double FrameStats::*time;
  ImU32 color;
};

constexpr std::array<Stage, 6> kStages{{
    {"transform_primitives", &FrameStats::transform_primitives, IM_COL32(190, 140, 245, 255)},
    {"trace", &FrameStats::trace, IM_COL32(245, 158, 61, 255)},
    {"denoise", &FrameStats::denoise, IM_COL32(235, 110, 130, 255)},
    {"post_process", &FrameStats::post_process, IM_COL32(90, 200, 160, 255)},
    {"readback", &FrameStats::readback, IM_COL32(95, 165, 245, 255)},
    {"blit", &FrameStats::blit, IM_COL32(120, 126, 140, 255)},
}};

float content_width() { return ImGui::GetContentRegionAvail().x; }

void draw_stage(const Stage& stage, const History<FrameStats>& history) {
  const double samples = history.median(&FrameStats::samples, kSteadyFrames);
  const float line = ImGui::GetFontSize();
  const auto corner = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + 0.2F * line},
                                            {corner.x + 0.6F * line, corner.y + 0.8F * line}, stage.color);
  ImGui::SetCursorScreenPos({corner.x + line, corner.y});
  text(std::string_view(stage.name) == "trace" && samples > 1 ? fmt::format("trace, {:.0f} samples", samples)
                                                              : stage.name);
  text_at_right(fmt::format("{:.2f} ms", history.median(stage.time, kSteadyFrames)));
}

double total_of(const FrameStats& frame) { return frame.kernels() + frame.readback + frame.blit; }

/// One stacked bar a frame, the newest at the right.
void draw_plot(const History<FrameStats>& history) {
  const auto& frames = history.values();
  const auto first = frames.end() - static_cast<std::ptrdiff_t>(std::min(frames.size(), kPlottedFrames));
  const ImVec2 size(content_width(), 4 * ImGui::GetFontSize());
  const auto corner = ImGui::GetCursorScreenPos();
  ImGui::Dummy(size);
  auto& drawing = *ImGui::GetWindowDrawList();
  drawing.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, ImGui::GetColorU32(ImGuiCol_Header));
  if (frames.empty()) return;

  const double top = std::max(1.6 * history.median(total_of, kPlottedFrames), 1e-3);
  const float step = size.x / kPlottedFrames;
  for (auto frame = first; frame != frames.end(); ++frame) {
    const float left = corner.x + size.x - step * static_cast<float>(frames.end() - frame);
    float base = corner.y + size.y;
    for (const auto& stage : kStages) {
      const float above = std::max(corner.y, base - size.y * static_cast<float>((*frame).*stage.time / top));
      drawing.AddRectFilled({left, above}, {left + step, base}, stage.color);
      base = above;
    }
  }
  const auto label = fmt::format(" {:.1f} ms ", top);
  const auto extent = ImGui::CalcTextSize(label.c_str());
  drawing.AddRectFilled(corner, {corner.x + extent.x, corner.y + extent.y}, ImGui::GetColorU32(ImGuiCol_WindowBg));
  drawing.AddText(corner, ImGui::GetColorU32(ImGuiCol_TextDisabled), label.c_str());
}

void draw_devices(const std::vector<DeviceShare>& devices) {
  for (const auto& [name, fraction] : devices) {
    ImGui::PushTextWrapPos();
    text(name);
    ImGui::PopTextWrapPos();
    if (devices.size() == 1) return;
    ImGui::TextDisabled("%.0f%% of the picture", 100 * fraction.fraction);
    text_at_right(fraction.fraction > 0 ? fmt::format("{:.2f} ms", fraction.milliseconds) : "too slow");
  }
}

void draw_legend(Heat heat) {
  constexpr int kSlices = 60;
  ImGui::Separator();
  text(heat == Heat::steps ? "BVH steps a sample" : "Primitive tests a sample");
  const auto corner = ImGui::GetCursorScreenPos();
  const ImVec2 slice(content_width() / kSlices, 0.7F * ImGui::GetFontSize());
  for (int i = 0; i < kSlices; ++i) {
    const float left = corner.x + slice.x * static_cast<float>(i);
    ImGui::GetWindowDrawList()->AddRectFilled({left, corner.y}, {left + slice.x, corner.y + slice.y},
                                              heat_color(static_cast<float>(i) / (kSlices - 1)));
  }
  ImGui::Dummy({content_width(), slice.y});
  text("1");
  ImGui::SameLine(ImGui::GetWindowWidth() / 2 - ImGui::GetFontSize() / 2);
  text(std::to_string(1 << gpu::HEAT_OCTAVES / 2));
  text_at_right(std::to_string(1 << gpu::HEAT_OCTAVES));
}

}  // namespace

std::uint32_t heat_color(float fraction) {
  const glm::ivec3 color(colormap(fraction));
  return IM_COL32(color.r, color.g, color.b, 255);
}

float draw_timings(const History<FrameStats>& history, const FrameStatus& progress, const Rect& area) {
  const double interval = history.median(&FrameStats::interval, kSteadyFrames);
  const double trace = history.median(&FrameStats::trace, kSteadyFrames);
  begin_docked("timings", area, Fill::bottom);
  draw_devices(progress.devices);
  ImGui::TextDisabled("%d x %d", progress.size.width, progress.size.height);
  text_at_right(fmt::format("{} spp{}", progress.samples, progress.converged ? ", idle" : ""));
  ImGui::Separator();
  for (const auto& stage : kStages) draw_stage(stage, history);
  draw_plot(history);
  text(fmt::format("{:.1f} frames/s", interval > 0 ? 1e3 / interval : 0));
  const double mrays = trace > 0 ? 1e-3 * history.median(&FrameStats::rays, kSteadyFrames) / trace : 0;
  text_at_right(fmt::format("{:.{}f} Mrays/s", mrays, mrays < 100 ? 1 : 0));
  if (progress.heat != Heat::none) draw_legend(progress.heat);
  const float top = ImGui::GetWindowPos().y;
  ImGui::End();
  return top;
}

std::string timing_line(const History<FrameStats>& history, const FrameStatus& progress) {
  return fmt::format("{:.1f} ms, {} spp", history.median(&FrameStats::kernels, kSteadyFrames), progress.samples);
}

}  // namespace kerf::viewer
