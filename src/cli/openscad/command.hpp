// OpenSCAD's command line.
#pragma once

#include <string>
#include <vector>

namespace kerf::cli::openscad {

/// Whether a line has OpenSCAD's `-o`, or another flag that makes it answer without a window.
bool needs_no_window(const std::vector<std::string>& words);
bool names_output(const std::vector<std::string>& words);

/// Does what `openscad` does with these arguments, and returns its exit status.
int run_command(const std::vector<std::string>& words);

}  // namespace kerf::cli::openscad
