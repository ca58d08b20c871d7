// Widgets shared by the panels.
#pragma once

#include <string>
#include <vector>

#include "session/document.hpp"
#include "viewer/layout.hpp"

namespace kerf::viewer {

constexpr std::uint32_t kWarningColor = 0xFF78BEFF;  ///< As ImGui packs it: ABGR.
constexpr std::uint32_t kErrorColor = 0xFF684CFF;
constexpr std::uint32_t kPassColor = 0xFF8CD296;

/// A handy width for a list or a field.
float column_width();

/// Opens an auto-sized panel, anchored within the area from (0, 0) to (1, 1). Close each panel with `ImGui::End`.
void begin_floating(const char* name, const Rect& area, float x, float y);

/// Opens a panel that fills the area; or only as much of its top or its bottom as it needs.
enum class Fill { all, top, bottom };
void begin_docked(const char* name, const Rect& area, Fill fill = Fill::all, int flags = 0);

/// A handle along an edge, which drags a panel's size in lines. `growth` is the direction in which that grows.
void draw_splitter(const char* name, const Rect& edge, const glm::dvec2& growth, double& lines, double fewest);

/// Draws the text verbatim: a percent sign or a "##" has no special meaning.
void text(const std::string& line);
void note(const std::string& line);

/// The same, wrapped at the panel's edge.
void paragraph(const std::string& lines);
void colored(std::uint32_t color, const std::string& line);
/// On the same line as the last item if there is room.
void text_at_right(const std::string& value);
/// A name, and its value at the right.
void draw_figure(const std::string& name, const std::string& value);

/// "part.scad:12", or nothing.
std::string short_place(const SourceSpan& span);

/// Scrolls if there are more than `most` rows. `draw_row` is called for those that can be seen.
void draw_rows(const char* name, size_t count, size_t most, const std::function<void(size_t)>& draw_row);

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
