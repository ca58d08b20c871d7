#pragma once

#include <map>
#include <tuple>

#include "io/mesh/source.hpp"

namespace kerf::meshes {

/// The MTL files of an OBJ file. A material and its textures are read when it is first used.
class MaterialLibrary {
 public:
  /// Each of `statements` is the rest of an mtllib statement: one name, which may have spaces, or several.
  MaterialLibrary(const Source& source, const std::vector<std::string>& statements);

  /// None if the mesh should inherit its material.
  std::optional<MaterialId> material_for(const std::string& name, bool has_colors, bool has_uvs);

 private:
  /// The arguments of each statement, by its keyword in lower case.
  using Definition = std::map<std::string, std::string, std::less<>>;
  class Converter;

  void read_file_named(const std::string& name);

  const Source& source_;
  std::map<std::string, Definition> definitions_;
  std::map<std::string, std::shared_ptr<const Bitmap>> bitmaps_;
  std::map<std::tuple<std::string, bool, bool>, std::optional<MaterialId>> materials_;
};

}  // namespace kerf::meshes
