// Changes to a document that take more than one value, or depend on how the scene was written.
#pragma once

#include "session/document.hpp"

namespace kerf {

/// Its `translate`, or that of its `matrix`.
glm::dvec3 position_of(const Document& document, const std::string& node);
void move_to(Document& document, const std::string& node, const glm::dvec3& position);

/// The scene's materials, followed by the presets whose names it does not use.
std::vector<std::string> material_names(const Document& document);

/// Gives a node one of those, or none for an empty name. It also overrides the colors within a file.
void set_material(Document& document, const std::string& node, const std::string& name);

/// The literal that the last of these "NAME=VALUE" gives the variable.
std::optional<std::string> value_among(const std::vector<std::string>& definitions, const std::string& name);

std::vector<std::string> definitions_of(const Document& document, const std::string& node);
void define(Document& document, const std::string& node, const std::string& name, const std::string& literal);
void undefine(Document& document, const std::string& node, const std::string& name);

/// Adds a `.exr`, `.hdr`, `.png` or `.jpg` panorama, and chooses it.
void add_environment(Document& document, const std::filesystem::path& image);

}  // namespace kerf
