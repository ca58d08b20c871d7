#pragma once

#include <map>

#include "analysis/check/printed_solid.hpp"

namespace kerf::checking {

/// A connected piece of the surface that faces down, as its outline in plan. That runs clockwise.
class Ceiling {
 public:
  /// A border is held if the surface goes down beyond it.
  void add_border(const Segment& edge, bool is_held);
  /// Call it after the last border.
  void build_tree(const std::stop_token& stop);

  [[nodiscard]] double diagonal() const { return glm::length(bounds_.size()); }
  [[nodiscard]] bool is_held_within(const glm::dvec2& point, double distance) const;
  /// Whether a line through the point is held at both ends within that length. It is tried in a few directions, and
  /// then square to the walls and parallel to the rims that those have met.
  [[nodiscard]] bool is_bridged(const glm::dvec2& point, double bridge) const;

 private:
  struct Border {
    glm::dvec2 start, along;
    bool is_held;
  };

  [[nodiscard]] std::pair<const Border*, double> find_exit(const glm::dvec2& from, const glm::dvec2& way,
                                                           double most) const;

  std::vector<Border> borders_;
  Bounds bounds_;
  BoxTree tree_;  ///< Empty if no border is held.
};

/// All that leans from the vertical by more than some angle, and does not lie on the bed.
class Ceilings {
 public:
  Ceilings(const PrintedSolid& solid, double degrees);

  [[nodiscard]] const std::vector<std::uint32_t>& triangles() const { return triangles_; }
  /// Of one of those.
  [[nodiscard]] const Ceiling& around(std::uint32_t triangle) const { return ceilings_.at(roots_[triangle]); }

 private:
  std::vector<std::uint32_t> triangles_;
  std::vector<std::uint32_t> roots_;  ///< For each triangle of the solid, the first of its ceiling, or NO_INDEX.
  std::map<std::uint32_t, Ceiling> ceilings_;
};

}  // namespace kerf::checking
