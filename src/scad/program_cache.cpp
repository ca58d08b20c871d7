#include "scad/program_cache.hpp"

#include <algorithm>

#include "scad/parser.hpp"
#include "scad/resolver.hpp"
#include "scene/limits.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/os.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// A link that is pointed at an equal file in another folder has changed too, since that file has other neighbors.
std::uint64_t hash_source(const fs::path& path, std::string_view text) {
  return hash_bytes(text, os::is_link(path) ? hash_bytes(os::canonical(path).string()) : 0);
}

}  // namespace

std::vector<fs::path> library_search_path(const SourceFile& from) {
  auto folders = os::openscad_library_folders();
  folders.insert(folders.begin(), from.path.parent_path());
  return folders;
}

std::optional<fs::path> find_library_file(std::string_view name, const SourceFile& from,
                                          const std::function<void(const fs::path&)>& on_file) {
  const auto folders = library_search_path(from);
  for (const auto& folder : folders) {
    auto path = folder / name;
    // Shorter, unless a link makes ".." lead elsewhere.
    if (std::error_code ignored; fs::equivalent(path, os::lexically_normal(path), ignored))
      path = os::lexically_normal(path);
    const bool exists = is_file(path);
    if (exists || &folder == folders.data()) on_file(path);
    if (!exists) continue;
    if (&folder != folders.data() || !os::is_link(path)) return path;
    path = os::canonical(path);
    on_file(path);
    return path;
  }
  return std::nullopt;
}

std::shared_ptr<Program> ProgramCache::load(const fs::path& file, const LoadOptions& options, bool is_library) {
  const auto report = [&](const fs::path& path) {
    if (options.on_file) options.on_file(path);
  };
  const auto is_unchanged = [&](const auto& dependency) {
    const auto& [path, hash] = dependency;
    report(path);
    return is_file(path) ? hash == hash_source(path, read_file(path, limits::kSceneFileBytes)) : !hash;
  };
  if (const auto known = entries_.find({file, is_library});
      known != entries_.end() && std::ranges::all_of(known->second.hashes, is_unchanged))
    return known->second.program;

  Entry entry;
  const auto read = [&](const fs::path& path) {
    SourceText source{path,
                      substitutes_.contains(path) ? substitutes_.at(path) : read_file(path, limits::kSceneFileBytes),
                      is_library || path != file};
    entry.hashes[path] = hash_source(path, source.text);
    return source;
  };
  const auto read_include = [&](std::string_view name, const SourceFile& from) {
    const auto found = find_library_file(name, from, [&](const fs::path& tried) {
      report(tried);
      entry.hashes.try_emplace(tried);
      if (is_file(tried) && os::is_link(tried)) read(tried);
    });
    return found ? std::optional(read(*found)) : std::nullopt;
  };
  report(file);
  const auto dialect = extension_of(file) == ".csg" ? Dialect::csg : Dialect::scad;
  auto program = std::make_shared<Program>(parse(read(file), dialect, read_include, options.stop));
  resolve_names(*program);
  entry.program = program;
  // What is missing may be installed in any of the library folders.
  if (dialect == Dialect::scad && program->missing_includes.empty()) entries_[{file, is_library}] = std::move(entry);
  return program;
}

}  // namespace kerf::scad
