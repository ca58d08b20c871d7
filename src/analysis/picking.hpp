// Maps a hit point to the primitive that made the surface there.
#pragma once

#include "analysis/inspection.hpp"
#include "analysis/primitive_distance.hpp"
#include "kerf/cast.hpp"

namespace kerf {

/// The visible primitive whose surface is at the point or, on a section's cap, the primitive that is cut there.
std::optional<NodePath> primitive_at(const Node& tree, const Inspection& inspection, const PickPoint& pick_point);

/// All whose surfaces pass through the point. The one that shows there is first.
std::vector<NodePath> primitives_through(const Node& tree, const Inspection& inspection, const PickPoint& pick_point);

/// What its OpenSCAD statement calls, or else its name, or else its shape or operation.
std::string kind_of(const Node& node);

/// The statements that made a node, from its own out to the top level. Nodes that no text holds are left out.
std::vector<SourceCall> source_chain(const Node& tree, const NodePath& path);

/// The `source_chain` of the primitive that a ray has hit at that distance; empty if there is none.
std::vector<SourceCall> sources_along(const Scene& scene, const glm::dvec3& origin, const glm::dvec3& direction,
                                      double distance, double time);

struct Pick {
  std::optional<double> distance;  ///< None for a miss.
  std::vector<SourceCall> calls;
};

/// Casts one ray, whose direction has length 1.
Pick pick(const Scene& scene, const glm::dvec3& origin, const glm::dvec3& direction, const CastOptions& options);

}  // namespace kerf
