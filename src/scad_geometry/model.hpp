#pragma once

#include <filesystem>

#include "scene/scene.hpp"

namespace kerf::scad {

struct Cache;
struct Diagnostic;
struct Evaluation;

/// Reads a `.scad` or `.csg` file. Its colors, camera, echoes and warnings go to `scene`.
NodePtr read_model(const std::filesystem::path& file, const LoadOptions& options, Cache& cache, Scene& scene);

/// The same for a model that has been evaluated, whose tree it changes. What is left out of that goes to `on_warning`,
/// and the evaluation's own messages nowhere. What `%` marks keeps its colors.
NodePtr build_model(Evaluation& evaluation, const LoadOptions& options, Cache& cache, Scene& scene,
                    const std::function<void(const Diagnostic&)>& on_warning);

/// An evaluated model, as text.
struct ModelTexts {
  std::string tree;    ///< That of a `.csg` file.
  std::string echoes;  ///< A line for each, and one for the error.
  Messages messages;   ///< The echoes and the warnings, with their places.
  std::string error;   ///< If evaluation failed. There is no tree then.
};

/// `transform` is applied to the tree, which is only written if `needs_tree`.
ModelTexts evaluate_to_texts(const std::filesystem::path& file, const LoadOptions& options, const glm::dmat4& transform,
                             bool needs_tree);

}  // namespace kerf::scad
