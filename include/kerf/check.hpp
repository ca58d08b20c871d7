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
  DeviceOptions device;
  std::stop_token stop;  ///< Ends the check soon, with an `Error`.
};

/// The true value is within `error` of `value` at least 19 times in 20.
struct Estimate {
  double value = 0, error = 0;
};

/// In grams, for a density in g/cm³ and lengths in millimeters.
inline Estimate mass_of(const Estimate& volume, double density) {
  return {volume.value * density / 1000, volume.error * density / 1000};
}

struct CheckReport {
  using Point = std::array<double, 3>;

  /// An entry of a scene's objects, a top-level statement of an OpenSCAD model, or a body of a mesh file.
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
  struct Walls {
    std::optional<Estimate> thinnest;  ///< None if no two faces oppose each other.
    Point at{};
    SourceSpan source;
    Estimate area;  ///< Of both sides of all that is too thin.
  };

  // Of the union of all parts.
  Point low{}, high{};
  double bounds_error = 0;
  Estimate volume, area;
  Point center_of_mass{};
  double center_of_mass_error = 0;
  Walls walls;
  Estimate overhang_area;  ///< Less what lies on the lowest plane.

  std::vector<Part> parts;
  std::vector<Pair> clashes;  ///< The largest first.
  std::vector<Pair> gaps;     ///< Of the parts within a twentieth of the model's diagonal; the narrowest first.
  std::vector<std::string> warnings;
  double build_ms = 0;  ///< Building the solids and the kernel.
  double check_ms = 0;  ///< The rest.
};

/// Measures the solid with rays, as it is at time 0. Throws `Error`.
CheckReport check(const Scene& scene, const CheckOptions& options = {});

}  // namespace kerf
