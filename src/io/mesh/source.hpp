#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "kerf/error.hpp"
#include "scene/scene.hpp"

namespace kerf::meshes {

/// A mesh file that is being read into a scene.
struct Source {
  std::filesystem::path file;
  const LoadOptions& options;
  Scene& scene;

  /// Adds a warning, unless it is a repeat or there are too many.
  void warn(std::string_view message) const;
  /// Makes a warning of an error in this file.
  void warn_of(const Error& error, std::string_view consequence) const;
  /// Where a file that this one names is. Files often give a path on the Windows machine that wrote them, in any case
  /// of letters, and are sent with it beside them.
  [[nodiscard]] std::filesystem::path locate(std::string name) const;
  /// Reads such a file, and reports it to the options' `on_file`.
  [[nodiscard]] std::string read_other(const std::filesystem::path& other) const;
  /// Null, with a warning, if `read` throws or its bytes are no image.
  [[nodiscard]] std::shared_ptr<const Bitmap> bitmap_from(std::string_view name,
                                                          const std::function<std::string()>& read) const;
};

}  // namespace kerf::meshes
