#include "scad/csg_writer.hpp"
#include "scad_geometry/evaluation.hpp"
#include "scad_geometry/model.hpp"

namespace kerf::scad {

ModelTexts evaluate_to_texts(const std::filesystem::path& file, const LoadOptions& options, const glm::dmat4& transform,
                             bool needs_tree) {
  ProgramCache cache;
  auto evaluation = evaluate_as_asked(file, with_environment(options), cache);
  ModelTexts texts{.error = evaluation.error};
  for (const auto& message : evaluation.messages) {
    if (message.is_echo) texts.echoes += "ECHO: " + message.text + '\n';
    texts.messages.push_back(to_message(message));
  }
  if (!texts.error.empty()) texts.echoes += "ERROR: " + texts.error + '\n';
  if (!texts.error.empty() || !needs_tree) return texts;
  const Element placed{.operation = op::Transform{transform}, .children = std::move(evaluation.root.children)};
  texts.tree =
      to_csg(transform == glm::dmat4(1) ? std::span(placed.children) : std::span(&placed, 1), evaluation.is_rounded);
  return texts;
}

}  // namespace kerf::scad
