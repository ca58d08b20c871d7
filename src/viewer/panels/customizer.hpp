#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

/// The parameters of the edited OpenSCAD model, by group, and its presets.
class Customizer {
 public:
  void draw(const ViewerContext& context);

 private:
  void draw_presets(Workspace& workspace, const std::filesystem::path& model,
                    const std::vector<scad::Variable>& variables);

  std::array<char, 128> preset_name_{};
};

}  // namespace kerf::viewer
