#pragma once

#include <array>
#include <string>
#include <vector>

#include "viewer/context.hpp"

namespace kerf::viewer {

/// Top right: every setting.
class ControlPanel {
 public:
  /// `local_size` is the one in use.
  void draw(const ViewerContext& context, LocalSize local_size);

 private:
  void draw_device(const ViewerContext& context, LocalSize local_size);
  void draw_local_size(LocalSize in_use, std::optional<LocalSize>& chosen, std::vector<std::string>& messages);

  std::array<char, 24> local_size_text_{};
  bool editing_ = false;
};

}  // namespace kerf::viewer
