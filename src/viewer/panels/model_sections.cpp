#include "viewer/panels/model_sections.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include "analysis/picking.hpp"
#include "scad/random_numbers.hpp"
#include "session/editor.hpp"
#include "session/edits.hpp"
#include "viewer/actions.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

std::string short_place(const SourceSpan& span) {
  return fmt::format("{}:{}", std::filesystem::path(*span.file).filename().string(), span.line);
}

/// Scrolls if there are more than `most` rows. `draw_row` is called for those that can be seen.
void draw_rows(const char* name, size_t count, size_t most, float width, const std::function<void(size_t)>& draw_row) {
  const float step = ImGui::GetTextLineHeightWithSpacing();
  ImGui::BeginChild(name, {width, static_cast<float>(std::min(count, most)) * step});
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count), step);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      ImGui::PushID(i);
      draw_row(i);
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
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
  const auto calls = path ? source_chain(*workspace.built()->tree, *path) : std::vector<SourceCall>();
  if (calls.empty() || edited_model(workspace).empty() || !section("Source", true, context.ui.preferences)) return;
  draw_rows("calls", calls.size(), 8, 0, [&](size_t i) {
    const auto& [name, span] = calls[i];
    if (selectable(name)) open_in_editor(span, workspace);
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("Open %s", with_glyphs(to_string(span).c_str()));
    const auto place = short_place(span);
    const float after_name = ImGui::CalcTextSize(name.c_str()).x + ImGui::GetFontSize();
    ImGui::SameLine(std::max(after_name, ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(place.c_str()).x));
    note(place);
  });
}

void draw_model_section(const ViewerContext& context) {
  auto& workspace = context.workspace;
  if (workspace.built()->variables.empty() || !section("Model", true, context.ui.preferences)) return;
  if (bool is_on = is_preview(workspace); ImGui::Checkbox("$preview", &is_on)) toggle_preview(context);
  ImGui::SameLine();
  ImGui::Checkbox("Console", &context.ui.show_console);
  if (workspace.built()->scene.reads_time) draw_time_controls(context);
  if (workspace.built()->scene.reads_rands_seed) draw_rands_controls(context);
}

float draw_console(Workspace& workspace) {
  constexpr size_t kLongestLine = 2000;
  const auto& messages = workspace.load_messages();
  const float width = std::max(column_width(), ImGui::GetIO().DisplaySize.x - 3 * column_width());
  begin_panel("console", 0.5F, 1);
  if (messages.empty()) note("The model has echoed nothing, and has no warnings.");
  // An echo or an error may have several lines.
  std::vector<std::pair<const Message*, std::string_view>> lines;
  for (const auto& message : messages) {
    for (size_t start = 0, end = 0; end < message.text.size(); start = end + 1) {
      end = std::min(message.text.find('\n', start), message.text.size());
      lines.emplace_back(&message, std::string_view(message.text).substr(start, std::min(end - start, kLongestLine)));
    }
  }
  if (!lines.empty())
    draw_rows("messages", lines.size(), 10, width, [&](size_t i) {
      const auto& [message, whole] = lines[i];
      const auto place = place_in(message->text);
      const bool has_place = place.file && whole.data() == message->text.data();
      const auto line =
          has_place ? short_place(place) + std::string(whole.substr(std::min(to_string(place).size(), whole.size())))
                    : std::string(whole);
      ImGui::PushStyleColor(ImGuiCol_Text, message->is_echo ? ImGui::GetColorU32(ImGuiCol_Text) : kWarningColor);
      if (selectable(line)) open_in_editor(place, workspace);
      ImGui::PopStyleColor();
      if (!ImGui::IsItemHovered() || ImGui::CalcTextSize(line.c_str()).x < width) return;
      ImGui::BeginTooltip();
      ImGui::PushTextWrapPos(width);
      text(line);
      ImGui::PopTextWrapPos();
      ImGui::EndTooltip();
    });
  const float height = ImGui::GetWindowHeight();
  ImGui::End();
  return height / ImGui::GetFontSize() + 0.5F;
}

}  // namespace kerf::viewer
