// Evaluates a model, by kerf's own evaluator or by the user's `openscad`.
#pragma once

#include "scad/evaluate.hpp"
#include "util/message.hpp"

namespace kerf::scad {

/// With `runs_openscad` set if KERF_OPENSCAD is.
LoadOptions with_environment(LoadOptions options);

Evaluation evaluate_as_asked(const std::filesystem::path& file, const LoadOptions& options, ProgramCache& cache);

/// "file:line:column: text", where the text of an echo starts with "ECHO: ".
Message to_message(const Diagnostic& diagnostic);

}  // namespace kerf::scad
