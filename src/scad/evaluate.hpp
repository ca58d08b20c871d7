// From a `.scad` or `.csg` file to its tree.
#pragma once

#include "scad/program_cache.hpp"
#include "scad/tree.hpp"

namespace kerf::scad {

/// What the top level assigns to `$vpr`, `$vpt`, `$vpd` and `$vpf`.
struct Viewport {
  std::optional<glm::dvec3> rotation, target;
  std::optional<double> distance, fov;
};

/// What `$preview`, `$t` and the viewport's variables are until the model or a definition assigns them.
struct ProgramState {
  bool is_preview = false;
  double time = 0;
  Viewport viewport;
};

struct Evaluation {
  Element root;  ///< A group of the top level, or of the element that `!` marks.
  std::vector<Diagnostic> messages;
  size_t missing_libraries = 0;  ///< That many of the first messages name one.
  std::string error;             ///< With its place and the calls that led there. If there is one, the tree is empty.
  Viewport viewport;
  std::vector<std::filesystem::path> fonts;              ///< The font files that it uses.
  std::vector<std::shared_ptr<const SourceFile>> files;  ///< Those that its locations point to.
  const Rules* rules = &kRules2021;
  bool reads_time = false, reads_preview = false;
  bool is_rounded = false;  ///< Its numbers are those of a `.csg` with six digits.
  bool fails_assertion = false;
  bool reads_rands_seed = false;  ///< It calls `rands` with no seed of its own.
};

/// Throws if a file cannot be read or parsed. A model that uses what only the snapshots have, or that asserts a later
/// `version()`, is evaluated as a snapshot, with a message that says so.
Evaluation evaluate(const std::filesystem::path& file, const LoadOptions& options, ProgramCache& cache,
                    const ProgramState& state = {});

/// The same for the text of a `.csg`. `label` names it in messages, and is in the folder that its paths start from.
Evaluation evaluate_csg(const std::filesystem::path& label, std::string text, const LoadOptions& options);

}  // namespace kerf::scad
