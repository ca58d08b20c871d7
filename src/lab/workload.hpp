#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "compile/compiled_scene.hpp"
#include "lab/validation.hpp"
#include "render/view.hpp"

namespace kerf::lab {

constexpr Size kStandardSize{1920, 1080};
constexpr int kStandardBounces = 4;

/// A frame to measure.
struct Workload {
  std::string name;
  std::string version;  ///< Times are comparable only within one version.
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const CompiledScene> compiled;
  View view;
  Look look;
  std::optional<Fingerprint> fingerprint;  ///< The fingerprint of the correct image, if it is known.
};

/// The fixed scenes of `kerf bench`. The first is the one that `tune` and `explain` use when they are given none.
std::vector<std::string> built_in_names();
Workload built_in_workload(const std::string& name, Size size);

/// Its version is a digest of the files that it reads, and of the options.
Workload file_workload(const std::filesystem::path& file, LoadOptions load, const RenderOptions& options);

}  // namespace kerf::lab
