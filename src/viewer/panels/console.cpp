#include "viewer/panels/console.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>

#include "session/editor.hpp"
#include "viewer/actions.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

constexpr size_t kLongestLine = 2000;
/// A longer list is not wrapped, so that only the rows that show need to be laid out.
constexpr size_t kMostWrapped = 300;

struct Severity {
  const char *one, *many;
  ImU32 color;
};
constexpr std::array<Severity, 3> kSeverities{
    {{"error", "errors", kErrorColor}, {"warning", "warnings", kWarningColor}, {"echo", "echoes", 0xFFDCD2C8}}};

size_t severity_of(const Message& message) { return message.is_error ? 0 : message.is_echo ? 2 : 1; }

/// With its file's name alone, and its kind.
std::string line_of(const Message& message) {
  const auto place = place_in(message.text);
  const size_t start = place.file ? std::min(to_string(place).size() + 2, message.text.size()) : 0;
  return (place.file ? short_place(place) + ": " : "") +
         (message.is_echo ? "" : std::string(kSeverities.at(severity_of(message)).one) + ": ") +
         message.text.substr(start, kLongestLine);
}

/// A click opens the editor at its place.
void draw_message(const Message& message, bool wraps, Workspace& workspace) {
  const auto line = line_of(message);
  if (wraps) ImGui::PushTextWrapPos();
  colored(kSeverities.at(severity_of(message)).color, wraps ? line : line.substr(0, line.find('\n')));
  if (wraps) ImGui::PopTextWrapPos();
  const auto place = ImGui::IsItemHovered() ? place_in(message.text) : SourceSpan();
  if (!place.file) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  ImGui::SetTooltip("Open %s", with_glyphs(to_string(place).c_str()));
  if (ImGui::IsItemClicked()) open_in_editor(place, workspace);
}

/// The latest of the worst kind, but no echo; or null.
const Message* headline_of(const Messages& messages) {
  const auto worst = std::min_element(messages.rbegin(), messages.rend(), [](const Message& a, const Message& b) {
    return severity_of(a) < severity_of(b);
  });
  return worst == messages.rend() || worst->is_echo ? nullptr : &*worst;
}

}  // namespace

void Console::update(const ViewerContext& context) {
  auto& is_open = context.ui.show_console;
  const auto* headline = headline_of(context.workspace.messages);
  const auto error = headline != nullptr && headline->is_error ? headline->text : "";
  has_opened_itself_ &= is_open;
  if (std::exchange(error_, error) == error) return;
  if (!error.empty() && !is_open) is_open = has_opened_itself_ = true;
  if (error.empty() && has_opened_itself_) is_open = false;
}

void Console::draw(const ViewerContext& context) {
  auto& messages = context.workspace.messages;
  begin_docked("console", context.ui.layout.console);
  if (messages.empty()) note("There are no echoes, warnings or errors.");
  std::vector<size_t> order;
  for (size_t severity = 0; severity < kSeverities.size(); ++severity) {
    for (size_t i = 0; i < messages.size(); ++i) {
      if (severity_of(messages[i]) == severity) order.push_back(i);
    }
  }
  // Opening the editor may add a message.
  const auto draw_row = [&](size_t row) {
    draw_message(Message(messages[order[row]]), order.size() <= kMostWrapped, context.workspace);
  };
  if (order.size() > kMostWrapped) {
    const float rows = ImGui::GetContentRegionAvail().y / ImGui::GetTextLineHeightWithSpacing();
    draw_rows("messages", order.size(), static_cast<size_t>(std::max(rows - 1, 1.0F)), draw_row);
  } else {
    for (size_t row = 0; row < order.size(); ++row) draw_row(row);
  }
  if (!messages.empty() && ImGui::SmallButton("Clear")) messages.clear();
  ImGui::End();
}

void Console::draw_badge(const ViewerContext& context) {
  std::array<size_t, kSeverities.size()> counts{};
  for (const auto& message : context.workspace.messages) ++counts.at(severity_of(message));
  std::string label = "Console";
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts.at(i) > 0)
      label +=
          fmt::format("  ·  {} {}", counts.at(i), counts.at(i) == 1 ? kSeverities.at(i).one : kSeverities.at(i).many);
  }
  const auto* headline = headline_of(context.workspace.messages);
  const auto& style = ImGui::GetStyle();
  ImGui::SetCursorPosX(ImGui::GetWindowWidth() - ImGui::CalcTextSize(label.c_str()).x - 2 * style.FramePadding.x -
                       style.WindowPadding.x);
  ImGui::PushStyleColor(ImGuiCol_Text, headline != nullptr ? kSeverities.at(severity_of(*headline)).color
                                                           : ImGui::GetColorU32(ImGuiCol_Text));
  context.ui.show_console ^= ImGui::Button((label + "###badge").c_str());
  ImGui::PopStyleColor();
}

void Console::draw_headline(const ViewerContext& context) {
  const auto* headline = headline_of(context.workspace.messages);
  if (headline != nullptr && !context.ui.show_console) draw_message(Message(*headline), false, context.workspace);
}

}  // namespace kerf::viewer
