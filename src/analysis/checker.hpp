#pragma once

#include "analysis/line_sampler.hpp"
#include "kerf/check.hpp"

namespace kerf {

/// Checks one version of a model after another, and keeps its kernel and the solids that have not changed.
class Checker {
 public:
  Checker(const Device& device, const DeviceOptions& options) : sampler_(device, options) {}

  /// `tree` is the group of a scene's objects. The options' device is not used. `effort` scales the number of lines.
  CheckReport check(const NodePtr& tree, bool is_model, const CheckOptions& options, double effort = 1);

 private:
  LineSampler sampler_;
  CompiledScene compiled_;
};

/// The thinnest measurement that passes: a wall that is just at its limit does, within its error but at most 1%.
inline double least_wall(double limit, double error) { return limit - std::min(error, 1e-2 * limit); }

/// With a margin, so that a wall or a chamfer that is just at its limit passes. `bounds` are the model's.
gpu::PrintLimits print_limits(double wall, double overhang, const Bounds& bounds);

}  // namespace kerf
