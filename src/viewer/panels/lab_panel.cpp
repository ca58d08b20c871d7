#include "viewer/panels/lab_panel.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "device/local_size.hpp"
#include "viewer/panels/profile_panel.hpp"
#include "viewer/panels/timings.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

/// The heat map's colors run from the fastest time to this many times as long.
constexpr float kSlowestShown = 2;

void labelled(const std::string& label, const std::string& value, float lines = 9) {
  ImGui::TextDisabled("%s", label.c_str());
  ImGui::SameLine(lines * ImGui::GetFontSize());
  text(value);
}

/// Returns whether it was clicked.
bool draw_cell(const LabFindings& findings, LocalSize size, bool in_use) {
  const auto& sweep = findings.sweep;
  const auto tried = std::ranges::find(sweep.rbegin(), sweep.rend(), size,
                                       [](const lab::Candidate& each) { return each.tuning.local_size; });
  const bool works = tried != sweep.rend() && tried->fault.empty();
  const auto time_of = [](const lab::Candidate& each) { return each.milliseconds(); };
  const float slowness =
      works ? static_cast<float>(tried->milliseconds() / time_of(*std::ranges::min_element(sweep, {}, time_of))) : 0;
  const float heat = 1 - 0.9F * std::min(std::log(slowness) / std::log(kSlowestShown), 1.0F);
  const auto label = tried == sweep.rend() ? ""
                     : !works              ? "x"
                              : fmt::format("{:.{}f}", tried->milliseconds(), tried->milliseconds() < 10 ? 2 : 0);

  const ImU32 color = works ? heat_color(heat) : ImGui::GetColorU32(ImGuiCol_Header);
  for (const auto part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
    ImGui::PushStyleColor(part, color);
  ImGui::PushStyleColor(ImGuiCol_Text, works && heat > 0.6F ? IM_COL32_BLACK : IM_COL32_WHITE);
  const bool clicked = ImGui::Button((label + "###" + to_string(size)).c_str(), {3.3F * ImGui::GetFontSize(), 0});
  ImGui::PopStyleColor(4);
  if (in_use) {
    const auto low = ImGui::GetItemRectMin();
    const auto high = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRect({low.x - 2, low.y - 2}, {high.x + 2, high.y + 2}, IM_COL32(95, 190, 255, 255),
                                        3, 0, 2);
  }
  if (ImGui::IsItemHovered() && tried != sweep.rend())
    ImGui::SetTooltip("%s", works ? to_string(size).c_str() : tried->fault.c_str());
  return clicked && works;
}

void draw_heat_map(const LabFindings& findings, LocalSize in_use, SessionSettings& settings) {
  const auto sizes = lab::local_sizes_for(findings.swept_device);
  const auto column_at = [](int x) {
    return (3.8F * std::log2(static_cast<float>(std::max(x, 4))) - 3.2F) * ImGui::GetFontSize();
  };
  ImGui::TextDisabled("width");
  for (int x = 4; x <= 256; x *= 2) {
    ImGui::SameLine(column_at(x) + ImGui::GetFontSize());
    ImGui::TextDisabled("%d", x);
  }
  for (size_t i = 0; i < sizes.size(); ++i) {
    const auto size = sizes[i];
    if (i < 2 || size.y != sizes[i - 1].y) {
      ImGui::AlignTextToFramePadding();
      ImGui::TextDisabled("%s", size.x == 0 ? "driver" : size.y == 0 ? "1D" : fmt::format("x {}", size.y).c_str());
    }
    ImGui::SameLine(column_at(size.x));
    if (draw_cell(findings, size, size == in_use)) settings.device.local_size = size;
  }
}

void draw_sweep(LabFindings& findings, LocalSize in_use, SessionSettings& settings) {
  if (findings.sweep.empty()) return ImGui::TextDisabled("Sweep times this view with every local size.");
  ImGui::TextDisabled("The time of trace, in ms. Click a cell to use its size.");
  draw_heat_map(findings, in_use, settings);
  if (!findings.tuning) return;
  const auto& [size, candidates, best, start, drivers_choice] = *findings.tuning;
  text(fmt::format("These are quick glances at {}x{}. Timed with care, the best is {}, and the driver's choice {}.",
                   size.width, size.height, to_string(best.tuning.local_size),
                   lab::describe_against(drivers_choice, best)));
  if (!findings.tuning_file.empty()) return text("Kept in " + findings.tuning_file.string());
  if (!ImGui::Button("Keep the best for every later run")) return;
  try {
    findings.tuning_file = store_tuning(findings.swept_device, best.tuning);
    settings.device.local_size.reset();
    settings.device.tuned = true;
    ++settings.tuning_generation;
  } catch (const Error& error) {
    findings.failure = error.what();
  }
}

void draw_explanation(const std::optional<lab::Explanation>& explanation) {
  if (!explanation) return ImGui::TextDisabled("Explain says what holds each kernel of this view back.");
  const auto& run = explanation->run;
  text(fmt::format("{:.0f} GFLOP/s and {:.0f} GB/s as probed", explanation->peaks.gigaflops,
                   explanation->peaks.gigabytes_per_second));
  if (!run.fault.empty()) text("The picture is wrong: " + run.fault);
  for (const auto& kernel : run.kernels) {
    const auto title = fmt::format("{0}: {1:.3f} ms###{0}", kernel.name, kernel.median_ms);
    if (kernel.launches == 0 ||
        !ImGui::CollapsingHeader(title.c_str(), kernel.name == "trace" ? ImGuiTreeNodeFlags_DefaultOpen : 0))
      continue;
    const auto& [roofline, advice] = explanation->diagnoses.at(kernel.name);
    for (const auto& [label, value] : traits_of(kernel)) labelled(label, value);
    if (roofline) labelled("roofline", to_string(*roofline, kernel.median_ms));
    std::ranges::for_each(advice, text);
  }
  if (ImGui::CollapsingHeader("The scene")) draw_profile(explanation->profile, ImGui::GetContentRegionAvail().x);
}

void draw_results(const LabFindings& findings) {
  if (!findings.results) return ImGui::TextDisabled("Benchmark times the built-in scenes, and saves a result file.");
  for (const auto& run : findings.results->runs) {
    labelled(run.scene,
             run.fault.empty()
                 ? fmt::format("{:.2f} ms, {:.1f} Mrays/s", run.all_kernels.median_ms, run.mrays_per_second())
                 : "invalid: " + run.fault,
             11);
  }
  const auto score = findings.results->score();
  labelled("score", score ? fmt::format("{:.4g} million pixels a second", *score) : "none", 11);
  if (!findings.result_file.empty()) text("Saved as " + findings.result_file.string());
}

}  // namespace

void LabPanel::draw(const ViewerContext& context, LocalSize local_size) {
  auto& settings = context.settings;
  begin_docked("lab", context.ui.layout.right, Fill::top);
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::PushTextWrapPos();
  bool is_busy = false;
  job_.with_findings([&](const LabFindings& findings) { is_busy = !findings.activity.empty(); });
  const ImVec2 button((width - 3 * ImGui::GetStyle().ItemSpacing.x) / 4, 0);
  const auto starts = [&](const char* label, Page page) {
    const bool clicked = ImGui::Button(label, button);
    ImGui::SameLine();
    if (clicked) page_ = page;
    return clicked && !is_busy;
  };
  const auto workload = workload_in_view(context);
  if (starts("Sweep", Page::sweep)) job_.sweep(workload, settings.device);
  if (starts("Explain", Page::explain)) job_.explain(workload, settings.device);
  if (starts("Benchmark", Page::bench)) job_.bench(settings.device);
  if (ImGui::Button("Close", button)) context.ui.show_lab = false;

  job_.with_findings([&](LabFindings& findings) {
    if (page_ == Page::sweep) draw_sweep(findings, local_size, settings);
    if (page_ == Page::explain) draw_explanation(findings.explanation);
    if (page_ == Page::bench) draw_results(findings);
    if (!findings.failure.empty()) text(findings.failure);
    if (findings.activity.empty()) return;
    text(findings.activity + "...");
    if (ImGui::SmallButton("Cancel")) job_.cancel();
  });
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace kerf::viewer
