#pragma once

#include <array>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "kerf/device.hpp"
#include "kerf/node.hpp"
#include "kerf/scene.hpp"

namespace kerf {

/// Down is -Z. Lengths, here and in the report, are in millimeters for a scene that was loaded from a 3MF or glTF file,
/// since those state their unit. Otherwise they are in the file's units.
struct CheckOptions {
  double wall = 0.8;     ///< The thinnest that a wall should be.
  double overhang = 45;  ///< The most degrees from the vertical that a face should lean.
  DeviceOptions device;  ///< Has no effect: a check needs no device.
  std::stop_token stop;  ///< Ends the check soon, with an `Error`.
  double bridge = 10;    ///< An overhang passes if it is held on both sides within this length.
  /// Each call of these modules, or each object of these names, is a part. With none, kerf chooses.
  std::vector<std::string> parts;
};

/// The true value is within `error` of `value` at least 19 times in 20. With flat faces alone, that is only rounding.
struct Estimate {
  double value = 0, error = 0;
};

/// In grams, for a density in g/cm³ and lengths in millimeters.
inline Estimate mass_of(const Estimate& volume, double density) {
  return {volume.value * density / 1000, volume.error * density / 1000};
}

struct CheckReport {
  using Point = std::array<double, 3>;

  /// Of each list of regions or islands. So many bodies have a source.
  static constexpr std::size_t kMostListed = 100;

  /// An entry of a scene's objects, a statement of an OpenSCAD model, or an object of a mesh file.
  struct Part {
    std::string name;  ///< No two are the same.
    SourceSpan source;
    Estimate volume;
  };
  /// Two parts that overlap, or that are near each other.
  struct Pair {
    std::array<std::size_t, 2> parts{};
    Estimate amount;  ///< A clash's volume, or a gap's width, which is 0 if they touch.
    Point at{};
  };
  /// A point of the surface, and the statement in the model's own file that made it.
  struct Place {
    Point at{};
    SourceSpan source;
  };
  /// A connected solid.
  struct Body : Place {
    double volume = 0;
  };
  /// A connected piece of the surface.
  struct Region : Place {
    double area = 0;
  };
  /// It is placed where it is thinnest.
  struct ThinRegion : Region {
    double thinnest = 0;
  };
  struct Walls {
    std::optional<Estimate> thinnest;  ///< None if the solid is all wedges and tips.
    Point at{};
    SourceSpan source;
    Estimate area;                    ///< Of both sides of all that is too thin.
    std::vector<ThinRegion> regions;  ///< The largest first.
  };

  // Of the whole solid.
  Point low{}, high{};
  double bounds_error = 0;
  Estimate volume, area;
  Point center_of_mass{};
  double center_of_mass_error = 0;
  Walls walls;
  Estimate overhang_area;  ///< Less bridges, and what lies on the lowest plane.

  std::vector<Part> parts;
  std::vector<Pair> clashes;  ///< The largest first.
  std::vector<Pair> gaps;     ///< Of the parts within a twentieth of the model's diagonal; the narrowest first.
  std::vector<std::string> warnings;
  double build_ms = 0;  ///< Meshing the solid and its parts.
  double check_ms = 0;  ///< The rest.

  std::vector<Body> bodies;       ///< The largest first.
  std::vector<Region> overhangs;  ///< The largest first.
  std::vector<Place> islands;     ///< The lowest point of each piece that starts in the air; the lowest first.
};

/// Measures the solid as it is at time 0. Throws `Error`.
CheckReport check(const Scene& scene, const CheckOptions& options = {});

}  // namespace kerf
