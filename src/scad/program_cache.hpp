#pragma once

#include <functional>
#include <map>
#include <optional>

#include "kerf/scene.hpp"
#include "scad/syntax.hpp"

namespace kerf::scad {

/// Where an `include` or a `use` in that file looks, in order.
std::vector<std::filesystem::path> library_search_path(const SourceFile& from);

/// Looks beside the file that names it, then on OPENSCADPATH, then in the user's and the system's library folders. The
/// path beside the file goes to `on_file`, and so does the one that is found. As in OpenSCAD, a symbolic link beside
/// the file gives its target, and one in a library folder gives itself.
std::optional<std::filesystem::path> find_library_file(
    std::string_view name, const SourceFile& from, const std::function<void(const std::filesystem::path&)>& on_file);

/// Parsed files. One is parsed again only if its text has changed, or that of a file that it includes.
class ProgramCache {
 public:
  /// Reports what the program depends on to `options.on_file`. A `.csg` is not kept, as it may be huge.
  std::shared_ptr<Program> load(const std::filesystem::path& file, const LoadOptions& options, bool is_library = false);

  /// From now on that is the file's text, whether or not there is such a file.
  void substitute(const std::filesystem::path& file, std::string text) { substitutes_[file] = std::move(text); }

 private:
  struct Entry {
    std::shared_ptr<Program> program;
    std::map<std::filesystem::path, std::optional<std::uint64_t>> hashes;  ///< None for a file that was missing.
  };

  std::map<std::pair<std::filesystem::path, bool>, Entry> entries_;
  std::map<std::filesystem::path, std::string> substitutes_;
};

}  // namespace kerf::scad
