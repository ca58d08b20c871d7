#pragma once

#include "kerf/check.hpp"
#include "scene/node.hpp"

namespace kerf::checking {

/// A report, with the pieces of the surface that it speaks of.
struct MappedReport {
  CheckReport report;
  Triangles thin, unsupported, bridges;
};

/// `tree` is the group of a scene's objects.
MappedReport check_tree(const NodePtr& tree, bool is_model, const CheckOptions& options);

}  // namespace kerf::checking
