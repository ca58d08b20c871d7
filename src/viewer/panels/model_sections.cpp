#include "viewer/panels/model_sections.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include "analysis/picking.hpp"
#include "scad/random_numbers.hpp"
#include "session/edits.hpp"
#include "viewer/actions.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

void draw_calls(const char* name, std::span<const SourceCall> calls, Workspace& workspace) {
  draw_rows(name, calls.size(), 6, [&](size_t i) {
    const auto& [called, span] = calls[i];
    if (selectable(called)) open_in_editor(span, workspace);
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("Open %s", with_glyphs(to_string(span).c_str()));
    ImGui::SameLine();
    const auto place = short_place(span);
    const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(place.c_str()).x;
    // Where the file's name has no room, the tooltip has it.
    const auto shown = spare >= 0 ? place : fmt::format("line {}", span.line);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::max(ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(shown.c_str()).x, 0.0F));
    note(shown);
  });
}

void draw_rands_controls(const ViewerContext& context) {
  if (ImGui::Button("New random numbers (Ctrl+N)")) reseed_rands(context);
  if (!ImGui::IsItemHovered()) return;
  const std::string name(scad::kRandsSeed);
  const auto options = context.workspace.options_of(edited_node_pointer(context.workspace));
  const auto seed = value_among(options.definitions, name).value_or(std::to_string(options.rands_seed.value_or(0)));
  ImGui::SetTooltip("A command gets the present ones with -D '%s=%s'", name.c_str(), seed.c_str());
}

void draw_time_controls(const ViewerContext& context) {
  ImGui::SameLine();
  if (bool plays = !context.ui.paused; ImGui::Checkbox("Play", &plays)) context.ui.paused = !plays;
  auto& time = context.settings.view.time;
  auto phase = static_cast<float>(glm::fract(time / kAnimationPeriod));
  if (ImGui::SliderFloat("$t", &phase, 0, 0.999F, "%.3f", ImGuiSliderFlags_AlwaysClamp))
    time = phase * kAnimationPeriod;
}

}  // namespace

void draw_source_section(const ViewerContext& context) {
  auto& workspace = context.workspace;
  const auto path = workspace.selected_path();
  auto calls = path ? source_chain(*workspace.built()->tree, *path) : std::vector<SourceCall>();
  const auto model = edited_model(workspace);
  if (calls.empty() || model.empty() || !section("Source", true, context.ui.preferences)) return;
  const auto is_own = [&](const SourceCall& call) { return *call.span.file == model; };
  const std::span others(std::stable_partition(calls.begin(), calls.end(), is_own), calls.end());
  draw_calls("own", std::span(calls).first(calls.size() - others.size()), workspace);
  if (!others.empty() &&
      ImGui::TreeNodeEx("others", ImGuiTreeNodeFlags_NoTreePushOnOpen, "%zu more in other files", others.size()))
    draw_calls("theirs", others, workspace);
}

void draw_model_section(const ViewerContext& context) {
  auto& workspace = context.workspace;
  if (workspace.built()->variables.empty() || !section("Model", true, context.ui.preferences)) return;
  if (bool is_on = is_preview(workspace); ImGui::Checkbox("$preview", &is_on)) toggle_preview(context);
  if (workspace.built()->scene.reads_time) draw_time_controls(context);
  if (workspace.built()->scene.reads_rands_seed) draw_rands_controls(context);
}

}  // namespace kerf::viewer
