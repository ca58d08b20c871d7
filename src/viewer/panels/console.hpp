#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

/// Echoes, warnings and errors, under the picture.
class Console {
 public:
  /// Opens for an error, and closes again once that has gone. Call it once a frame.
  void update(const ViewerContext& context);

  static void draw(const ViewerContext& context);
  /// The button that opens it, with how many messages of each kind it has. It ends at the right of the current panel.
  static void draw_badge(const ViewerContext& context);
  /// The latest warning or error, in its color; or nothing.
  static void draw_headline(const ViewerContext& context);

 private:
  std::string error_;
  bool has_opened_itself_ = false;
};

}  // namespace kerf::viewer
