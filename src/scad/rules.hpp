// The one table of what OpenSCAD 2021.01 and the development snapshots do differently.
#pragma once

#include <array>
#include <cstddef>

namespace kerf::scad {

/// Of two values, the first is the snapshots'. What only they have is not listed, since a model that uses it is taken
/// for theirs (`Environment::require_snapshot`); nor what they have removed (`Environment::has_removed_feature`).
struct Rules {
  bool is_snapshot = false;
  std::array<double, 3> version = is_snapshot ? std::array{2026.0, 7.0, 20.0} : std::array{2021.0, 1.0, 0.0};

  // The language.
  /// `cylinder(h = 10, 5, 2)`: a positional argument passes over the parameters that have been named.
  bool skips_named_parameters = is_snapshot;
  /// The assignments among a module's children run at each `children()`, and not once before the module.
  bool assigns_at_children = is_snapshot;
  /// The `$` variables at the top of a used file hide the caller's.
  bool used_file_hides_specials = !is_snapshot;
  /// A function value that is made in a loop sees the value of its own step, and not the last.
  bool closes_over_loop_step = is_snapshot;
  /// `$f(x)` calls the function value in `$f`.
  bool calls_special_variables = is_snapshot;
  /// `[3:1]` counts from 1 to 3, and is not empty.
  bool reverses_ranges = !is_snapshot;
  /// `v.w`, `v.rgb`, `v.zyx`.
  bool has_swizzles = is_snapshot;
  size_t longest_for_statement = is_snapshot ? 999'999 : 9'999;
  /// `%children(0)` is a ghost.
  bool keeps_background_of_child = is_snapshot;

  // Facets.
  bool rounds_fn_up = is_snapshot;
  /// A partial `rotate_extrude`, and a corner of an `offset`, get their share of a circle's facets rounded up.
  bool rounds_arcs_up = is_snapshot;
  /// A full turn starts at +X if its angle is written out, and not at -X.
  bool starts_given_angle_at_x = is_snapshot;
  /// An extrusion whose sides are not flat divides the edges of its outline too.
  bool divides_twisted_edges = is_snapshot;
  /// One with a twist and unequal scales gets the slices that either needs, and not those of the twist alone.
  bool slices_for_twist_and_scale = is_snapshot;
  /// `slices = 0` gives one slice, and is not ignored.
  bool clamps_slices = is_snapshot;
  /// Outlines are cut to multiples of 2^-16. That decides between two diagonals that are nearly equal.
  bool truncates_outlines = !is_snapshot;
  /// An empty operand makes a 2D `minkowski` empty, and is not passed over.
  bool sums_empty_outlines = is_snapshot;

  // Text.
  /// The scale of the glyphs' positions, relative to that of their outlines.
  double glyph_position_scale = is_snapshot ? 1 : 1000.0 / 1024;
  /// Text is aligned by its glyphs alone, and not with the baseline too.
  bool aligns_by_glyphs = is_snapshot;

  /// A picture with `--render` has the model's colors.
  bool keeps_colors_in_render = is_snapshot;

  // Files.
  /// `import` centers any file, and not only an SVG; knows an SVG's layers and strokes; and places a 3MF by its build.
  bool has_later_import = is_snapshot;
  /// A path in an included file starts from the file that includes it, if there is such a file there.
  bool seeks_files_beside_includer = !is_snapshot;
};

inline constexpr Rules kRules2021{.is_snapshot = false};
inline constexpr Rules kSnapshotRules{.is_snapshot = true};

}  // namespace kerf::scad
