// What the panels are made of.
#pragma once

#include <string>
#include <vector>

#include "session/document.hpp"
#include "viewer/preferences.hpp"

namespace kerf::viewer {

/// Of the panels at the left.
float column_width();

/// Width over height of what a subject should be framed in, so that the panels leave it in sight.
double aspect_between_panels(Size window);

/// Opens a panel that hugs its contents, at a place in the window from (0, 0) to (1, 1). Close it with `ImGui::End`.
/// It leaves so many lines free below it, and may have a fixed width in lines.
void begin_panel(const char* name, float x, float y, float lines_below = 0, float lines_across = 0);

/// As it is: a percent sign or a "##" means nothing.
void text(const std::string& line);
void note(const std::string& line);

/// A row to click on, which shows the label as it is.
bool selectable(const std::string& label, bool is_selected = false, int flags = 0);

/// A heading that folds, and is remembered. Returns whether it is open.
bool section(const char* name, bool open_at_first, Preferences& preferences, const char* label = nullptr);

/// As `ImGui::BeginCombo`, but `shown` is drawn as it is.
bool begin_combo(const char* label, const std::string& shown);

/// `value` is a position in `names`. Returns whether it has been chosen.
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
