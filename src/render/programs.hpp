// The programs that pictures need. `features` must include those of the scene.
#pragma once

#include "device/program.hpp"
#include "render/features.hpp"
#include "render/view.hpp"

namespace kerf {

ProgramSpec tracing_program(const Device& device, const BuildConfig& build, Features features, const View& view);
bool traces_waves(const ProgramSpec& tracing);

ProgramSpec post_program(const Device& device, const BuildConfig& build);
ProgramSpec denoising_program(const Device& device, const BuildConfig& build);
ProgramSpec overlay_program(const Device& device, Features features);
ProgramSpec picking_program(const Device& device, Features features);
ProgramSpec locating_program(const Device& device, Features features);

/// Those that the first of the devices runs after the view is traced.
std::vector<ProgramSpec> finishing_programs(const Device& device, const BuildConfig& build, Features features,
                                            const View& view);

}  // namespace kerf
