#include "viewer/commands.hpp"

#include <imgui.h>

#include "viewer/actions.hpp"
#include "viewer/file_actions.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

using D = const ViewerContext&;

struct Command {
  const char* label;
  SDL_Keycode key;
  int modifiers;
  void (*act)(D);
  bool& (*flag)(D) = nullptr;  ///< Shown by a tick and, if there is no `act`, toggled.
  bool needs_scene = true;
};

/// A button of the toolbar, and the key of its command.
struct Tool {
  const char* label;
  SDL_Keycode key;
  int modifiers;
};

struct Menu {
  const char* name;
  std::vector<Command> commands;
};

constexpr int kPlain = KMOD_NONE;
constexpr int kCtrl = KMOD_CTRL;
constexpr int kCtrlShift = KMOD_CTRL | KMOD_SHIFT;

template <Side kSide>
void look(D d) {
  look_from(kSide, d);
}

template <class Enum>
void cycle(Enum& value, size_t count) {
  value = static_cast<Enum>((static_cast<size_t>(value) + 1) % count);
}

const std::vector<Menu> kMenus{
    {"File",
     {{"Open...", SDLK_o, kCtrl, [](D d) { d.files.ask_to_open(); }, nullptr, false},
      {"Save", SDLK_s, kCtrl, [](D d) { d.files.save(); }},
      {"Save as...", SDLK_s, kCtrlShift, [](D d) { d.files.save_as(); }},
      {"Render a picture...", SDLK_r, kCtrl, [](D d) { d.files.ask_to_render(); }},
      {"Export the solid...", SDLK_e, kCtrl, [](D d) { d.files.ask_to_export(); }},
      {"Screenshot...", SDLK_F12, kPlain, [](D d) { d.files.ask_for_screenshot(); }},
      {"Quit", SDLK_q, kCtrl, [](D d) { d.files.close(); }, nullptr, false}}},
    {"Edit",
     {{"Undo", SDLK_z, kCtrl, undo},
      {"Redo", SDLK_z, kCtrlShift, redo},
      {"Hide or show the selection", SDLK_DELETE, kPlain, hide_selection},
      {"Isolate the selection", SDLK_i, kPlain, isolate_selection},
      {"Show all", SDLK_u, kPlain, show_all},
      {"Jump to the source", SDLK_j, kPlain, open_selection_in_editor},
      {"Cancel, or select nothing", SDLK_ESCAPE, kPlain, escape, nullptr, false}}},
    {"View",
     {{"Frame all", SDLK_f, kPlain, frame_all},
      {"First view", SDLK_HOME, kPlain,
       [](D d) { d.settings.view.camera = d.workspace.built()->scene.camera.value(); }},
      {"Front", SDLK_1, kPlain, look<Side::front>},
      {"Back", SDLK_2, kPlain, look<Side::back>},
      {"Left", SDLK_3, kPlain, look<Side::left>},
      {"Right", SDLK_4, kPlain, look<Side::right>},
      {"Top", SDLK_5, kPlain, look<Side::top>},
      {"Bottom", SDLK_6, kPlain, look<Side::bottom>},
      {"Corner", SDLK_7, kPlain, look<Side::corner>},
      {"Orthographic", SDLK_o, kPlain, nullptr, [](D d) -> bool& { return d.settings.view.camera.orthographic; }},
      {"Preview or path", SDLK_p, kPlain, [](D d) { cycle(d.settings.view.mode, 2); }},
      {"Denoise", SDLK_c, kPlain, nullptr, [](D d) -> bool& { return d.settings.view.denoise; }},
      {"Edges", SDLK_y, kPlain, nullptr, [](D d) -> bool& { return d.settings.view.edges; }},
      {"Next environment", SDLK_n, kPlain,
       [](D d) { cycle(d.settings.view.environment, d.workspace.built()->scene.environments.size()); }},
      {"Smooth surfaces", SDLK_r, kPlain, nullptr, [](D d) -> bool& { return d.settings.smooth; }},
      {"Pause", SDLK_SPACE, kPlain, nullptr, [](D d) -> bool& { return d.ui.paused; }}}},
    {"Tools",
     {{"Check fit and printing", SDLK_F8, kPlain, nullptr, [](D d) -> bool& { return d.workspace.inspection.by_part; }},
      {"Map of walls or overhangs", SDLK_F9, kPlain,
       [](D d) {
         d.workspace.inspection.by_part = true;
         d.workspace.inspection.explosion = 0;
         cycle(d.ui.map, 3);
       }},
      {"Section", SDLK_x, kPlain, toggle_section},
      {"Section deeper", SDLK_PAGEUP, kPlain, [](D d) { move_section(1, d); }},
      {"Section back", SDLK_PAGEDOWN, kPlain, [](D d) { move_section(-1, d); }},
      {"Measure", SDLK_b, kPlain, toggle_measuring, [](D d) -> bool& { return d.ui.measuring; }},
      {"Compare with the last save", SDLK_F10, kPlain, nullptr, [](D d) -> bool& { return d.ui.comparing; }},
      {"Cutters as ghosts", SDLK_v, kPlain, nullptr, [](D d) -> bool& { return d.workspace.inspection.ghosts; }},
      {"Show # and %", SDLK_k, kPlain, nullptr, [](D d) -> bool& { return d.workspace.inspection.overlays; }},
      {"Switch $preview", SDLK_F7, kPlain, toggle_preview},
      {"New random numbers", SDLK_n, kCtrl, reseed_rands},
      {"Print bed", SDLK_g, kPlain, nullptr, [](D d) -> bool& { return d.shows_bed(); }},
      {"Heat map", SDLK_m, kPlain, [](D d) { cycle(d.settings.view.heat, 3); }},
      {"Tune, explain, benchmark", SDLK_t, kPlain, nullptr, [](D d) -> bool& { return d.ui.show_lab; }},
      {"Type a local size", SDLK_l, kPlain, [](D d) { d.ui.show_panels = d.ui.focus_local_size = true; }},
      {"Next device", SDLK_d, kCtrl, next_device},
      {"Open the device again", SDLK_F5, kPlain, [](D d) { ++d.settings.device_generation; }}}},
    {"Window",
     {{"Shortcuts", SDLK_F1, kPlain, nullptr, [](D d) -> bool& { return d.ui.show_keys; }, false},
      {"Tree", SDLK_F2, kPlain, nullptr, [](D d) -> bool& { return d.ui.preferences.tree; }},
      {"Timings", SDLK_F3, kPlain, nullptr, [](D d) -> bool& { return d.shows_timings(); }},
      {"Axes and scale", SDLK_F4, kPlain, nullptr, [](D d) -> bool& { return d.ui.preferences.axes; }},
      {"Console", SDLK_F6, kPlain, nullptr, [](D d) -> bool& { return d.ui.show_console; }, false},
      {"All panels", SDLK_h, kPlain, nullptr, [](D d) -> bool& { return d.ui.show_panels; }}}}};

constexpr std::array<Tool, 7> kTools{{{"Open", SDLK_o, kCtrl},
                                      {"Check", SDLK_F8, kPlain},
                                      {"Section", SDLK_x, kPlain},
                                      {"Measure", SDLK_b, kPlain},
                                      {"Compare", SDLK_F10, kPlain},
                                      {"Export", SDLK_e, kCtrl},
                                      {"Render", SDLK_r, kCtrl}}};

/// Null if there is none.
const Command* find_command(SDL_Keycode key, int modifiers) {
  for (const auto& menu : kMenus) {
    for (const auto& command : menu.commands) {
      if (command.key == key && command.modifiers == modifiers) return &command;
    }
  }
  return nullptr;
}

bool is_on(const Command& command, D context) {
  return command.act == toggle_section ? context.workspace.inspection.cut.has_value()
                                       : command.flag != nullptr && command.flag(context);
}

bool is_possible(const Command& command, D context) { return context.workspace.is_open() || !command.needs_scene; }

void execute(const Command& command, D context) {
  if (command.act != nullptr) return command.act(context);
  command.flag(context) = !command.flag(context);
}

std::string keys_of(const Command& command) {
  return std::string((command.modifiers & KMOD_CTRL) != 0 ? "Ctrl+" : "") +
         ((command.modifiers & KMOD_SHIFT) != 0 ? "Shift+" : "") + SDL_GetKeyName(command.key);
}

void draw_recent(D context) {
  if (!ImGui::BeginMenu("Open recent")) return;
  const auto files = recent_files();
  for (const auto& file : files) {
    ImGui::PushID(file.string().c_str());
    if (selectable(file.string())) context.files.open(file);
    ImGui::PopID();
  }
  if (files.empty()) note("None yet");
  ImGui::EndMenu();
}

void draw_menu(const Menu& menu, D context) {
  if (!ImGui::BeginMenu(menu.name)) return;
  for (const auto& command : menu.commands) {
    if (ImGui::MenuItem(command.label, keys_of(command).c_str(), is_on(command, context),
                        is_possible(command, context)))
      execute(command, context);
    if (&command == kMenus.front().commands.data()) draw_recent(context);
  }
  ImGui::EndMenu();
}

void draw_tool(const Tool& tool, D context) {
  const auto& command = *find_command(tool.key, tool.modifiers);
  const bool is_lit = is_on(command, context);
  if (is_lit) {
    for (const auto part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
      ImGui::PushStyleColor(part, ImGui::GetColorU32(ImGuiCol_SliderGrab));
  }
  ImGui::BeginDisabled(!is_possible(command, context));
  if (ImGui::Button(tool.label)) execute(command, context);
  ImGui::EndDisabled();
  if (is_lit) ImGui::PopStyleColor(3);
  if (!ImGui::IsItemHovered()) return;
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + ImGui::GetFontSize() / 2});
  ImGui::BeginTooltip();
  text(std::string(command.label) + "  (" + keys_of(command) + ")");
  ImGui::EndTooltip();
}

void draw_shortcut(const std::string& keys, const char* what) {
  text(keys);
  ImGui::SameLine(7.5F * ImGui::GetFontSize());
  note(what);
}

}  // namespace

void apply_key(const SDL_Keysym& key, const ViewerContext& context) {
  if ((key.mod & (KMOD_ALT | KMOD_GUI)) != 0) return;
  const int modifiers = (key.mod & KMOD_CTRL) == 0 ? kPlain : (key.mod & KMOD_SHIFT) == 0 ? kCtrl : kCtrlShift;
  if (key.sym == SDLK_y && modifiers == kCtrl && context.workspace.is_open()) return redo(context);
  const auto* command = find_command(key.sym, modifiers);
  if (command != nullptr && is_possible(*command, context)) execute(*command, context);
}

void draw_top_bar(const ViewerContext& context, const std::string& caption) {
  const auto& bar = context.ui.layout.top_bar;
  const float line = ImGui::GetFontSize();
  const float spare = (static_cast<float>(bar.size().y) - line) / 2;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0.75F * line, spare});
  begin_docked("top bar", bar, Fill::all, ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoScrollbar);
  if (ImGui::BeginMenuBar()) {
    for (const auto& menu : kMenus) draw_menu(menu, context);
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX() + line, 19 * line));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0.75F * line, 0.55F * spare});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0.3F * line, 0});
    for (const auto& tool : kTools) {
      ImGui::SetCursorPosY(0.45F * spare);
      draw_tool(tool, context);
    }
    ImGui::PopStyleVar(2);
    const float start = ImGui::GetWindowWidth() - ImGui::CalcTextSize(caption.c_str()).x - line;
    if (start > ImGui::GetCursorPosX())
      ImGui::GetWindowDrawList()->AddText({start, std::round(spare)}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                                          caption.c_str());
    ImGui::EndMenuBar();
  }
  ImGui::End();
  ImGui::PopStyleVar();
}

void draw_shortcut_sheet(const Layout& layout) {
  constexpr std::array<std::array<const char*, 2>, 7> kGestures{{{"Click", "Select"},
                                                                 {"Drag", "Orbit, or move a handle"},
                                                                 {"Shift+drag", "Pan"},
                                                                 {"Wheel", "Zoom"},
                                                                 {"Right drag", "Pan; in a scene, look around"},
                                                                 {"W A S D Q E", "Fly"},
                                                                 {"Double click", "Type over a number"}}};
  const auto draw_column = [](std::initializer_list<size_t> menus) {
    for (const size_t menu : menus) {
      for (const auto& command : kMenus.at(menu).commands) draw_shortcut(keys_of(command), command.label);
      ImGui::NewLine();
    }
  };
  ImGui::SetNextWindowBgAlpha(1);
  begin_floating("shortcuts", {{0, 0}, layout.bottom_bar.high}, 0.5F, 0.5F);
  ImGui::BeginGroup();
  for (const auto& [gesture, what] : kGestures) draw_shortcut(gesture, what);
  ImGui::NewLine();
  draw_column({0, 1, 4});
  ImGui::EndGroup();
  ImGui::SameLine(0, 2 * ImGui::GetFontSize());
  ImGui::BeginGroup();
  draw_column({2, 3});
  ImGui::EndGroup();
  ImGui::End();
}

}  // namespace kerf::viewer
