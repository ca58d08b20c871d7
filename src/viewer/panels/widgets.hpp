// Widgets shared by the panels.
#pragma once

#include <string>
#include <vector>

#include "session/document.hpp"
#include "viewer/preferences.hpp"

namespace kerf::viewer {

constexpr std::uint32_t kWarningColor = 0xFF78BEFF;  ///< As ImGui packs it: ABGR.
constexpr std::uint32_t kClashColor = 0xFF5050FF;

/// The width of the panels at the left.
float column_width();

/// The aspect ratio in which to frame a subject so that the panels do not cover it.
double aspect_between_panels(Size window);

/// Opens an auto-sized panel, anchored at window coordinates from (0, 0) to (1, 1). Close it with `ImGui::End`. It
/// leaves so many lines free below it, and may have a fixed width in lines.
void begin_panel(const char* name, float x, float y, float lines_below = 0, float lines_across = 0);

/// Draws the text verbatim: a percent sign or a "##" has no special meaning.
void text(const std::string& line);
void note(const std::string& line);

/// A selectable row with a verbatim label.
bool selectable(const std::string& label, bool is_selected = false, int flags = 0);

/// Gives the keyboard to the field that is drawn next.
void focus_next_item();

/// A collapsing header whose state is remembered. Returns whether it is open.
bool section(const char* name, bool open_at_first, Preferences& preferences, const char* label = nullptr);

/// As `ImGui::BeginCombo`, but `shown` is drawn as it is.
bool begin_combo(const char* label, const std::string& shown);

/// `value` is an index into `names`. Returns whether it has been changed.
bool choose(const char* label, size_t& value, const std::vector<std::string>& names);

template <class Enum>
void choose_enum(const char* label, Enum& value, const std::vector<std::string>& names) {
  auto position = static_cast<size_t>(value);
  if (choose(label, position, names)) value = static_cast<Enum>(position);
}

/// Numbers to drag, or to type after a double click. `speed` is for a pixel; 0 follows their size. A typed number keeps
/// its digits, and a dragged one is round. With a `step`, each is `low` plus a multiple of that.
bool drag(const char* label, std::vector<double>& values, double low, double high, double speed = 0,
          const char* format = "%.5g", double step = 0);

/// The numeric fields of an object in a document that are, or are not, advanced. They are labelled by their keys.
/// `position_speed` is for dragging a position.
void draw_fields(Document& document, const std::string& object, const Fields& fields, double position_speed = 0,
                 bool advanced = false);

}  // namespace kerf::viewer
