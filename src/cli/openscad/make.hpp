// `-d` and `-m`, which serve make.
#pragma once

#include <set>

#include "scad/tree.hpp"

namespace kerf::cli::openscad {

/// The files that `import` and `surface` name, whether or not they exist.
void collect_imports(const scad::Element& element, std::set<std::filesystem::path>& files);

/// Runs the command's words, and the file as one more, without a shell. Throws if it cannot be started.
void make_file(const std::string& command, const std::filesystem::path& file);

/// A rule with one prerequisite a line.
std::string write_rule(const std::vector<std::filesystem::path>& targets,
                       const std::vector<std::filesystem::path>& prerequisites);

}  // namespace kerf::cli::openscad
