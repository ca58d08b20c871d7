// Geometry that the user's `openscad` makes.
#pragma once

#include "modeling/shapes.hpp"
#include "scad/evaluate.hpp"
#include "util/memo.hpp"

namespace kerf::scad {

struct Meshed {
  std::vector<Outline> outlines;  ///< Of a 2D element, for the even-odd rule.
  Triangles triangles;            ///< Of a 3D one.
  std::vector<std::string> messages;
};

/// Results are cached on disk by their script, the contents of the files that they read, and OpenSCAD's version.
class OpenscadMesher {
 public:
  OpenscadMesher(const Evaluation& evaluation, const LoadOptions& options)
      : evaluation_(evaluation), options_(options) {}

  /// The element has been prepared. Thread-safe.
  [[nodiscard]] Meshed mesh(const Element& element) const;

 private:
  const Evaluation& evaluation_;
  const LoadOptions& options_;
  Memo<std::string> version_;
};

}  // namespace kerf::scad
