#pragma once

#include <array>
#include <string>
#include <vector>

#include "viewer/context.hpp"
#include "viewer/panels/customizer.hpp"

namespace kerf::viewer {

/// The right column: every setting.
class ControlPanel {
 public:
  /// `local_size` is the one in use.
  void draw(const ViewerContext& context, LocalSize local_size);

 private:
  void draw_device(const ViewerContext& context, LocalSize local_size);
  void draw_local_size(LocalSize in_use, std::optional<LocalSize>& chosen, Messages& messages);

  std::array<char, 24> local_size_text_{};
  Customizer customizer_;
  bool editing_ = false;
};

}  // namespace kerf::viewer
