#include "viewer/panels/profile_panel.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

constexpr size_t kSpotsListed = 5;

void draw_spots(const char* title, const std::vector<lab::HotSpot>& spots, float width) {
  if (spots.empty() || !ImGui::BeginTable(title, 3, ImGuiTableFlags_SizingFixedFit, {width, 0})) return;
  ImGui::TableSetupColumn(title, ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("steps");
  ImGui::TableSetupColumn("tests");
  ImGui::TableHeadersRow();
  for (const auto& [name, source, steps, tests] : std::span(spots).first(std::min(spots.size(), kSpotsListed))) {
    for (const auto& cell : {name + "  " + short_place(source), fmt::format("{:.0f}%", 100 * steps),
                             fmt::format("{:.0f}%", 100 * tests)}) {
      ImGui::TableNextColumn();
      text(cell);
    }
  }
  ImGui::EndTable();
}

}  // namespace

void draw_profile(const lab::SceneProfile& profile, float width) {
  draw_spots("Object", profile.objects, width);
  draw_spots("Nearest statement", profile.lines, width);
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
  text(describe_lanes(profile));
  ImGui::PopTextWrapPos();
}

lab::Workload workload_in_view(const ViewerContext& context) {
  const auto& built = context.workspace.built();
  lab::Workload workload{.name = "this view",
                         .scene = {built, &built->scene},
                         .compiled = {built, &built->compiled},
                         .view = context.settings.view,
                         .look = context.settings.look};
  workload.view.heat = Heat::none;
  workload.view.bed.reset();
  return workload;
}

void ProfilePanel::draw(const ViewerContext& context) {
  const auto workload = workload_in_view(context);
  auto view = workload.view;
  view.time = 0;
  bool is_busy = false;
  begin_floating("profile", context.ui.layout.free, 0.5F, 1);
  job_.with_findings([&](const LabFindings& findings) {
    is_busy = !findings.activity.empty();
    if (findings.profile) draw_profile(*findings.profile, 1.5F * column_width());
    if (!findings.profile || !findings.failure.empty())
      text(findings.failure.empty() ? "Counting..." : findings.failure);
  });
  ImGui::End();
  if (is_busy || ImGui::IsAnyMouseDown() || (view == view_ && workload.compiled == scene_.lock())) return;
  view_ = view;
  scene_ = workload.compiled;
  job_.profile(workload, context.settings.device);
}

}  // namespace kerf::viewer
